cmake_minimum_required(VERSION 3.25)
project(backgammon LANGUAGES CXX)

find_package(kingmaker 0.3 REQUIRED)
kingmaker_add_plugin(backgammon backgammon.cpp)
