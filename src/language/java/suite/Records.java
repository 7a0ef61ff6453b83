package fairmark;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads fairmark's request, and tells it how each test goes. It is made before any code under test is loaded. */
final class Records {
    private static final byte[] MARK = {0x1e, 0x1f, 0x1e, '\n'};

    final boolean isListing;
    final boolean runsDisabled;
    final Set<String> wanted;
    /** The file of each top-level class of tests. */
    final Map<String, String> files = new LinkedHashMap<>();

    private final String secret;
    /** A test may replace System.out. */
    private final PrintStream out = System.out;
    private final OutputStream answers = new FileOutputStream("/dev/fd/4");
    private final OutputStream[] streams = {
        new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err)
    };

    /** Each argument is CLASS=FILE. */
    Records(String[] arguments) throws IOException {
        List<String> lines;
        try (RandomAccessFile request = new RandomAccessFile("/dev/fd/3", "rw")) {
            byte[] bytes = new byte[(int) request.length()];
            request.readFully(bytes);
            request.setLength(0);
            lines = Arrays.asList(new String(bytes, StandardCharsets.UTF_8).split("\n"));
        }
        secret = lines.get(0);
        isListing = lines.get(1).equals("list");
        runsDisabled = lines.get(1).equals("run-disabled");
        wanted = new LinkedHashSet<>(lines.subList(2, lines.size()));

        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            files.put(pair[0], pair[1]);
        }
    }

    List<String> wantedStartingWith(String start) {
        List<String> ids = new ArrayList<>();
        for (String id : wanted) {
            if (id.startsWith(start)) {
                ids.add(id);
            }
        }
        return ids;
    }

    /** The facts of a test. Its `variant` tells it from others of the same method, which may be null. */
    Map<String, Object> describe(String id, Class<?> owner, Method method, String variant) {
        String shortName = String.join(".", namesOf(owner)) + (method == null ? "" : "." + method.getName()) + variant;
        String packageName = owner.getName().substring(0, owner.getName().lastIndexOf('.') + 1);
        Map<String, Object> facts = object(
                "id", id, "name", packageName + shortName, "short_name", shortName, "file", fileOf(owner));

        List<Object> places = new ArrayList<>();
        if (method == null || method.getDeclaringClass() != owner) {
            places.add(object("file", fileOf(owner), "names", namesOf(owner)));
        }
        if (method != null) {
            List<String> names = namesOf(method.getDeclaringClass());
            names.add(method.getName());
            places.add(object("file", fileOf(method.getDeclaringClass()), "names", names));
            addGradedTest(method, facts);
        }
        facts.put("places", places);
        return facts;
    }

    /** Several libraries have an annotation of this name, which differ a little. */
    private static void addGradedTest(Method method, Map<String, Object> facts) {
        for (Annotation annotation : method.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                Object maxScore = element(annotation, "max_score");
                Object visibility = element(annotation, "visibility");
                Object name = element(annotation, "name");
                facts.put("weight", maxScore == null ? element(annotation, "points") : maxScore);
                facts.put("visibility", visibility == null ? null : visibility.toString());
                facts.put("title", "Unnamed test".equals(name) ? null : name);
            }
        }
    }

    private static Object element(Annotation annotation, String name) {
        try {
            Method element = annotation.annotationType().getMethod(name);
            element.setAccessible(true);
            return element.invoke(annotation);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    private String fileOf(Class<?> type) {
        return type.getEnclosingClass() == null
                ? files.getOrDefault(type.getName(), "")
                : fileOf(type.getEnclosingClass());
    }

    private static List<String> namesOf(Class<?> type) {
        List<String> names = type.getEnclosingClass() == null ? new ArrayList<>() : namesOf(type.getEnclosingClass());
        names.add(type.getSimpleName());
        return names;
    }

    void found(Map<String, Object> facts) {
        send("found", facts);
    }

    void prepare(Collection<String> ids) {
        mark();
        send("prepare", object("ids", ids));
    }

    void begin(String id) {
        mark();
        send("begin", object("id", id));
    }

    void passed(String id) {
        send("passed", object("id", id));
    }

    void failed(Collection<String> ids, Map<String, Object> failure) {
        send("failed", object("ids", ids, "failure", failure));
    }

    /** It waits for no thread and no hook that the code under test has left. */
    void finish() {
        out.flush();
        send("done", object());
        Runtime.getRuntime().halt(0);
    }

    private void mark() {
        out.flush();
        for (OutputStream stream : streams) {
            write(stream, MARK);
        }
    }

    private void send(String event, Map<String, Object> facts) {
        facts.put("event", event);
        StringBuilder line = new StringBuilder("\n").append(secret).append(' ');
        appendJson(line, facts);
        write(answers, line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    }

    private static void write(OutputStream stream, byte[] bytes) {
        try {
            stream.write(bytes);
        } catch (IOException cause) {
            // A test may have closed a standard stream, which costs only what later tests print.
            if (bytes != MARK) {
                throw new UncheckedIOException(cause);
            }
        }
    }

    /** From keys and values in turn. */
    static Map<String, Object> object(Object... pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put((String) pairs[i], pairs[i + 1]);
        }
        return map;
    }

    private static void appendJson(StringBuilder json, Object value) {
        if (value instanceof Map) {
            String separator = "";
            json.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.append(separator).append('"').append(entry.getKey()).append("\":");
                appendJson(json, entry.getValue());
                separator = ",";
            }
            json.append('}');
        } else if (value instanceof Collection) {
            String separator = "";
            json.append('[');
            for (Object member : (Collection<?>) value) {
                appendJson(json.append(separator), member);
                separator = ",";
            }
            json.append(']');
        } else {
            json.append(value instanceof String ? quoted((String) value) : value);
        }
    }

    /** As both Java and JSON write a string. */
    static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            int escape = "\"\\\n\r\t".indexOf(c);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\nrt".charAt(escape));
            } else if (c < ' ') {
                quoted.append(String.format("\\u%04x", (int) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
