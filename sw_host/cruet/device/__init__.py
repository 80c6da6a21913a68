"""What signs and verifies: the CPU, or a coprocessor behind a link."""
