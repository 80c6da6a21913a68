"""Oil and Vinegar signatures on the CPU, a simulated coprocessor or a board."""
