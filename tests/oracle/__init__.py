"""A brute-force judge of happens-before that shares nothing with the simulator's clocks."""
