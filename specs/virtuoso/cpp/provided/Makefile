# make pub1, pub2 or pub3 runs one public test; make work measures your graph; make driver1 or driver2 builds a driver.
CXXFLAGS = -std=gnu++17 -g -Wall -Wextra
FAIRMARK = $(if $(wildcard ./fairmark),./fairmark,fairmark)

check:
	$(FAIRMARK) check

pub1 pub2 pub3 work:
	$(FAIRMARK) check --test $@

driver1: driver1.o CompleteStateGraph.o Node.o BoardState.o
	$(CXX) $(CXXFLAGS) $^ -o $@

# From an archive, the complete graph is linked only if your pruned graph uses it.
driver2: driver2.o PrunedStateGraph.o Node.o BoardState.o complete.a
	$(CXX) $(CXXFLAGS) $^ -o $@

complete.a: CompleteStateGraph.o
	$(AR) rcs $@ $^

%.o: %.cpp $(wildcard *.h)
	$(CXX) $(CXXFLAGS) -c $< -o $@

clean:
	rm -f *.o complete.a driver1 driver2

.PHONY: check pub1 pub2 pub3 work clean
