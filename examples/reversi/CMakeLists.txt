cmake_minimum_required(VERSION 3.25)
project(reversi LANGUAGES CXX)

find_package(kingmaker 0.2 REQUIRED)
kingmaker_add_plugin(reversi reversi.cpp)
