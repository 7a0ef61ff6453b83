package fairmark;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The probe helper for Java.
 *
 * <p>A probe names a function for each operation, and then calls {@link #serve}. It holds no expected value and gives
 * no verdict.
 */
public final class Probe {
    private static final int MAX_SUCCESSORS = 1 << 16;
    private static final Map<String, Long> COUNTERS = new LinkedHashMap<>();
    private static OutputStream answers;
    private static long maxNodes = 1_000_000;

    private final Map<String, Function<Request, Object>> operations = new HashMap<>();
    private final List<Class<? extends RuntimeException>> raised = new ArrayList<>();

    /** The words of one request. Word 0 is the operation. */
    public static final class Request {
        private final String[] words;

        private Request(String line) {
            words = line.split(" ", -1);
        }

        public String word(int index) {
            if (index >= words.length) {
                refuse("too few arguments");
            }
            return words[index];
        }

        public long number(int index) {
            if (!word(index).matches("-?\\d{1,18}")) {
                refuse("not a number");
            }
            return Long.parseLong(word(index));
        }

        public int integer(int index) {
            return Math.toIntExact(number(index));
        }

        /** All from this word on. */
        public String rest(int index) {
            return String.join(" ", Arrays.asList(words).subList(Math.min(index, words.length), words.length));
        }
    }

    public Probe() {
        operations.put("reset", request -> null);
    }

    /** An operation whose answer is what it returns. Null is empty. */
    public Probe answer(String name, Function<Request, Object> operation) {
        operations.put(name, operation);
        return this;
    }

    /** An operation with an empty answer. */
    public Probe perform(String name, Consumer<Request> operation) {
        return answer(name, request -> {
            operation.accept(request);
            return null;
        });
    }

    /** Makes this exception an answer, "raises NAME". Any other is a crash. */
    public Probe raises(Class<? extends RuntimeException> exception) {
        raised.add(exception);
        return this;
    }

    /** The operations of an `order` check, by `equals` and `compareTo`. */
    public <T extends Comparable<? super T>> Probe order(Function<String, T> make) {
        return order(make, Object::equals, Probe::isLess);
    }

    /** The check itself asks only what is less, and so would miss a wrong answer of 0 or more. */
    private static <T extends Comparable<? super T>> boolean isLess(T a, T b) {
        int forwards = a.compareTo(b);
        int backwards = b.compareTo(a);
        if (Integer.signum(forwards) != -Integer.signum(backwards)) {
            throw new AssertionError("a.compareTo(b) gives " + forwards + " and b.compareTo(a) gives " + backwards
                    + ", but the two must have opposite signs, or both be 0");
        }
        return forwards < 0;
    }

    /** The operations of an `order` check, over the values that `make` builds from their text. */
    public <T> Probe order(Function<String, T> make, BiPredicate<T, T> equal, BiPredicate<T, T> less) {
        List<T> values = new ArrayList<>();
        perform("value", request -> values.add(make.apply(request.rest(1))));
        answer("compare", request -> {
            T a = values.get(request.integer(1));
            T b = values.get(request.integer(2));
            return (equal.test(a, b) ? "=" : "") + (less.test(a, b) ? "<" : "");
        });
        return answer("sort", request -> {
            List<Integer> slots = new ArrayList<>();
            for (int slot = 0; slot < values.size(); slot += 2) {
                slots.add(slot);
            }
            StringBuilder sorted = new StringBuilder();
            sort(slots, (i, j) -> less.test(values.get(i), values.get(j))).forEach(i -> sorted.append(i).append(' '));
            return sorted;
        });
    }

    /** A merge sort, since that ends whatever `less` answers, and has compared each value with the next. */
    private static List<Integer> sort(List<Integer> items, BiPredicate<Integer, Integer> less) {
        if (items.size() < 2) {
            return items;
        }
        List<Integer> right = sort(items.subList(items.size() / 2, items.size()), less);
        List<Integer> merged = new ArrayList<>();
        int next = 0;
        for (Integer item : sort(items.subList(0, items.size() / 2), less)) {
            while (next < right.size() && less.test(right.get(next), item)) {
                merged.add(right.get(next++));
            }
            merged.add(item);
        }
        merged.addAll(right.subList(next, right.size()));
        return merged;
    }

    /** Answers every request. */
    public void serve() {
        answer(".live", request -> 0);
        perform(".nodes", request -> maxNodes = request.number(1));
        answer(".counters", request -> {
            StringBuilder all = new StringBuilder();
            COUNTERS.forEach((name, value) -> all.append(name).append('=').append(value).append(' '));
            return all;
        });

        for (String line : requests()) {
            Request request = new Request(line);
            if (!operations.containsKey(request.word(0))) {
                refuse("unknown operation");
            }
            send("=" + escape(answerTo(request)));
        }
    }

    private Object answerTo(Request request) {
        try {
            return operations.get(request.word(0)).apply(request);
        } catch (RuntimeException error) {
            for (Class<?> listed : raised) {
                if (listed.isInstance(error)) {
                    return "raises " + listed.getSimpleName();
                }
            }
            throw error;
        }
    }

    /** Refuses the request, as one that this probe does not know or that makes no sense. */
    public static void refuse(String why) {
        send("!" + escape(why));
        Runtime.getRuntime().halt(70);
    }

    /** Adds to a counter. Add 0 at the start, so that it exists. A number below 0 fails the check. */
    public static void count(String name, long by) {
        if (by < 0) {
            send("-" + escape(name));
            Runtime.getRuntime().halt(70);
        }
        COUNTERS.merge(name, by, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
    }

    /** For `graph` checks: reports all that can be reached from `start`. It ends on a cyclic or endless graph too. */
    public static <N> void dump(
            N start,
            Function<N, Object> label,
            Function<N, Iterable<N>> successors,
            Function<N, Iterable<String>> tags) {
        List<N> nodes = new ArrayList<>();
        Map<N, Integer> numbers = new IdentityHashMap<>();
        number(start, nodes, numbers);

        // The list grows while it is walked.
        for (int at = 0; at < nodes.size() && at < maxNodes; at++) {
            N node = nodes.get(at);
            StringBuilder edges = new StringBuilder();
            int count = 0;
            Iterable<N> children = successors.apply(node);
            if (children == null) {
                throw new NullPointerException("the successors of " + label.apply(node) + " are null, and no list");
            }
            for (N child : children) {
                if (count++ == MAX_SUCCESSORS) {
                    break;
                }
                edges.append(number(child, nodes, numbers)).append(' ');
            }
            send("+" + escape(label.apply(node)) + "\t" + edges + "\t" + String.join(" ", tags.apply(node)));
        }
    }

    private static <N> int number(N node, List<N> nodes, Map<N, Integer> numbers) {
        if (node != null && numbers.putIfAbsent(node, nodes.size()) == null) {
            nodes.add(node);
        }
        return node == null ? -1 : numbers.get(node);
    }

    private static List<String> requests() {
        try {
            String all = new String(Files.readAllBytes(Paths.get("/dev/fd/3")), StandardCharsets.UTF_8);
            List<String> lines = Arrays.asList(all.split("\n", -1));
            return lines.subList(0, lines.size() - 1);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static String escape(Object value) {
        String text = value == null ? "" : value.toString();
        return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t");
    }

    private static void send(String line) {
        try {
            if (answers == null) {
                answers = new FileOutputStream("/dev/fd/4", true);
            }
            answers.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
