"""The automation behind each hint: SAT, linear arithmetic, instantiation, congruence and products."""
