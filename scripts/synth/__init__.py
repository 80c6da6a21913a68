"""Synthesis with Yosys: area and logic delay."""
