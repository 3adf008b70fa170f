#!/usr/bin/env bash
# Trains on four nodes, one rank on each. Build first with `./run mpi 2 train --games 1 --out runs/trial`,
# then submit from the checkout: sbatch examples/slurm.sh. Submitting again resumes the run.
#SBATCH --job-name=kingmaker
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=16G
#SBATCH --time=01:15:00
#SBATCH --requeue
set -euo pipefail

exec ./run mpi "$SLURM_NTASKS" train checkers-hour --threads "$SLURM_CPUS_PER_TASK" --out runs/cluster
