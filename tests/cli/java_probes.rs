//! The probe helper for Java, under each kind of check that uses a probe.

use crate::harness::*;

const PROBE: &str = r#"
import fairmark.Probe;
import java.util.*;

public class P {
    static Item last;

    public static void main(String[] args) {
        Probe.count("made", 0);
        new Probe()
                .perform("make", request -> last = new Item(request.integer(1)))
                .answer("half", request -> last.half().value)
                .perform("dump", request -> Probe.dump(last, it -> it.value, Item::below, it -> List.of()))
                .order(text -> new Item(Integer.parseInt(text)))
                .raises(ArithmeticException.class)
                .serve();
    }
}
"#;

const ITEM: &str = r#"
import java.util.*;

class Item implements Comparable<Item> {
    final int value;

    Item(int value) {
        this.value = value;
        fairmark.Probe.count("made", 1);
    }

    Item half() {
        if (value % 2 != 0) throw new ArithmeticException();
        return new Item(value / 2);
    }

    List<Item> below() { return value == 0 ? List.of() : List.of(new Item(value - 1)); }
    public int compareTo(Item other) { return Integer.compare(value, other.value); }
    public boolean equals(Object other) { return ((Item) other).value == value; }
}
"#;

#[test_with::executable(javac)]
#[test]
fn sequences_orders_and_graphs_are_judged_in_java() {
    let steps = "[\"make 6\", \"half -> 3\", \"make 3\", \"half -> raises ArithmeticException\"]";
    let tests = [
        (
            "sequence",
            format!("cases = [{{ steps = {steps} }}]\ncounters = {{ made = 3 }}"),
        ),
        ("order", "values = [\"{0..300}\"]".to_owned()),
        (
            "graph",
            "steps = [\"make 4\", \"dump\"]\nnodes = 5\nedges = 4\nacyclic = true".to_owned(),
        ),
    ];
    let tests = tests
        .map(|(kind, keys)| output_test(kind, &keys).replace("\"output\"", &format!("{kind:?}")));
    let program =
        "files = [\"Item.java\"]\nprobes = \"p\"\nprograms.p.sources = [\"P.java\", \"Item.java\"]";
    let lab = Lab::with_language("java", program, &tests.concat());
    lab.write("spec/p/P.java", PROBE)
        .write("ada/Item.java", ITEM)
        .passes();

    lab.edit(
        "ada/Item.java",
        "new Item(value / 2)",
        "new Item(new Item(value / 2).value)",
    )
    .edit(
        "ada/Item.java",
        "compare(value, other.value)",
        "compare(value / 2, other.value / 2)",
    )
    .edit("ada/Item.java", "value == 0 ?", "value == 1 ?");
    let ada = lab.grade();
    assert_eq!(statuses(&ada), ["wrong"; 3]);
    has(feedback(&ada, 0), &["`made` was counted 4 times"]);

    let never_above = "min(0, Integer.compare(value, other.value))";
    lab.write("ada/Item.java", ITEM).edit(
        "ada/Item.java",
        "compare(value, other.value)",
        never_above,
    );
    has(feedback(&lab.grade(), 1), &["must have opposite signs"]);

    lab.write("ada/Item.java", format!("package lab3;{ITEM}"));
    assert_eq!(statuses(&lab.grade()), ["build-failed"; 3]);
}
