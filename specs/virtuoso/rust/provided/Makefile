# make pub1, pub2 or pub3 runs one public test; make work measures your graph; make driver1 or driver2 builds a driver.
FAIRMARK = $(if $(wildcard ./fairmark),./fairmark,fairmark)

check:
	$(FAIRMARK) check

pub1 pub2 pub3 work:
	$(FAIRMARK) check --test $@

driver1 driver2: $(wildcard *.rs)
	rustc --edition 2024 $@.rs

clean:
	rm -f driver1 driver2

.PHONY: check pub1 pub2 pub3 work clean
