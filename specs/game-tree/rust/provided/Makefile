FLAGS = --edition 2024 -Copt-level=2 -Cdebug-assertions

all: tester1 tester2 tic_tac_toe

tester1 tester2: $(wildcard *.rs)
	rustc $(FLAGS) $@.rs

tic_tac_toe: $(wildcard *.rs)
	rustc $(FLAGS) start.rs -o $@

clean:
	rm -f tester1 tester2 tic_tac_toe

.PHONY: all clean
