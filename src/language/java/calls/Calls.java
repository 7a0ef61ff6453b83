package fairmark;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Makes the calls that fairmark asks for, and says what came of them. It holds no expected value. */
public final class Calls {
    private static final byte[] MARK = {0x1e, 0x1f, 0x1e, '\n'};

    /** As javac would pick: `remove(int)` before `remove(Object)`. Reflection itself gives no fixed order. */
    private static final Comparator<Executable> NARROWEST_FIRST = Comparator.comparingInt(Calls::breadth)
            .thenComparing(candidate -> Arrays.toString(candidate.getParameterTypes()));

    /** Ends a case with this reply. */
    private static final class Reply extends Exception {
        private static final long serialVersionUID = 1;

        Reply(Object... parts) {
            super(Writer.write(parts));
        }
    }

    /** A hand-in may close `System.out`, or a writer around it. */
    private final OutputStream stdout = new FileOutputStream(FileDescriptor.out) {
        @Override
        public void close() {}
    };
    private final OutputStream answers = new FileOutputStream("/dev/fd/4", true);
    /** For each class that cannot be loaded: the file, the line and the error. */
    private final Map<String, List<Object>> unloaded = new HashMap<>();
    private final List<Object> slots = new ArrayList<>();
    /** The course's own for the call that is being made, such as `(String,char)(int[])`. */
    private String signatures = "";

    private Calls() throws IOException {}

    public static void main(String[] arguments) throws IOException {
        List<Wire> lines = new ArrayList<>();
        for (String line : Files.readAllLines(Paths.get("/dev/fd/3"))) {
            lines.add(new Wire(Arrays.asList(line.split(" ")).iterator()));
        }

        Calls driver = new Calls();
        driver.openSystemOut();
        driver.send(Writer.write(List.of("started")));
        for (Wire entry : lines.get(0).items.get(0).items) {
            driver.load(entry.text.split(":")[0]);
        }
        driver.reply(Writer.write(List.of("ready")));

        for (Wire steps : lines.subList(1, lines.size())) {
            driver.reply(driver.perform(steps.items));
        }
        // It waits for no thread that the hand-in has left running.
        Runtime.getRuntime().halt(0);
    }

    private static int breadth(Executable candidate) {
        int breadth = 0;
        for (Class<?> type : candidate.getParameterTypes()) {
            breadth += type.isPrimitive() ? 0 : type == Object.class ? 2 : 1;
        }
        return breadth;
    }

    private void load(String name) {
        try {
            if (!name.startsWith(".") && !unloaded.containsKey(name)) {
                Class.forName(name);
            }
        } catch (ClassNotFoundException | Error failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            List<List<Object>> places = placesOf(cause);
            List<Object> report = new ArrayList<>(places.isEmpty() ? List.of(name, 0) : places.get(places.size() - 1));
            report.add(cause.toString());
            unloaded.put(name, report);
        }
    }

    private String perform(List<Wire> steps) {
        slots.clear();
        List<Object> shown = new ArrayList<>(List.of("shown"));
        try {
            for (Wire step : steps) {
                String word = step.items.get(0).text;
                Wire first = step.items.get(1);
                if (word.equals("show")) {
                    shown.add(slots.get(first.number()));
                }
                slots.add(word.equals("call") ? call(first.text, step.items.get(2).items) : first);
            }
            return Writer.write(shown);
        } catch (Reply reply) {
            return reply.getMessage();
        } catch (InvocationTargetException wrapper) {
            return raised(wrapper.getCause());
        } catch (ReflectiveOperationException failure) {
            return Writer.write(List.of("unfit", slots.size()));
        } catch (RuntimeException | Error failure) {
            return raised(failure);
        }
    }

    private String raised(Throwable error) {
        List<String> classes = new ArrayList<>();
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            classes.add(type.getSimpleName());
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        return Writer.write(List.of("raised", slots.size(), classes, message, placesOf(error)));
    }

    /** The hand-in's files and lines, the innermost first. */
    private static List<List<Object>> placesOf(Throwable error) {
        List<List<Object>> places = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isOwn = frame.getModuleName() == null && !frame.getClassName().startsWith("fairmark.");
            if (isOwn && frame.getFileName() != null && frame.getLineNumber() > 0 && places.size() < 8) {
                places.add(List.of(frame.getFileName(), frame.getLineNumber()));
            }
        }
        return places;
    }

    /** An entry is `.method`, `Class:method`, or `Class:` for a constructor. Signatures may follow it. */
    private Object call(String exactEntry, List<Wire> numbers) throws Reply, ReflectiveOperationException {
        String entry = exactEntry.split("\\(")[0];
        signatures = exactEntry.substring(entry.length());
        String[] parts = entry.split(":", -1);
        if (unloaded.containsKey(parts[0])) {
            throw new Reply("unloaded", unloaded.get(parts[0]));
        }
        if (parts.length == 2 && parts[1].isEmpty()) {
            return construct(Class.forName(parts[0]), numbers);
        }
        if (parts.length == 2) {
            List<Executable> methods = methodsOf(Class.forName(parts[0]), parts[1]);
            methods.removeIf(method -> !Modifier.isStatic(method.getModifiers()));
            return invoke(methods, null, numbers);
        }

        Object target = takeAs(numbers.get(0), Object.class);
        if (target == null) {
            throw new NullPointerException("the object of " + entry + " is null");
        }
        return invoke(methodsOf(target.getClass(), entry.substring(1)), target, numbers.subList(1, numbers.size()));
    }

    /** A class that declares no constructor is made of its fields, in their order. */
    private Object construct(Class<?> type, List<Wire> numbers) throws Reply, ReflectiveOperationException {
        List<Executable> constructors = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
        constructors.sort(NARROWEST_FIRST);
        List<Field> fields = Fields.declaredBy(type);
        boolean isPlain = constructors.size() == 1 && constructors.get(0).getParameterCount() == 0
                && fields.stream().noneMatch(field -> Modifier.isPrivate(field.getModifiers()));
        if (!isPlain || numbers.size() != fields.size()) {
            return invoke(constructors, null, numbers);
        }

        Object made = invoke(constructors, null, List.of());
        for (int i = 0; i < numbers.size(); i++) {
            fields.get(i).set(made, takeAs(numbers.get(i), fields.get(i).getGenericType()));
        }
        return made;
    }

    private Object takeAs(Wire number, Type type) throws Reply {
        try {
            slots.set(number.number(), new Maker(slots, false).make(slots.get(number.number()), type));
            return slots.get(number.number());
        } catch (Maker.Unfit unfit) {
            throw new Reply("unfit", slots.size());
        }
    }

    /** The class's own first. */
    private List<Executable> methodsOf(Class<?> type, String name) throws Reply {
        List<Method> all = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Method[] own = owner.getSuperclass() == null ? type.getMethods() : owner.getDeclaredMethods();
            Arrays.sort(own, NARROWEST_FIRST);
            all.addAll(Arrays.asList(own));
        }

        List<Executable> named = new ArrayList<>();
        TreeSet<String> others = new TreeSet<>();
        for (Method method : all) {
            if (method.getName().equals(name) && method.trySetAccessible()) {
                named.add(method);
            } else if (method.getDeclaringClass() != Object.class && !method.isSynthetic()) {
                others.add(method.getName());
            }
        }
        if (named.isEmpty()) {
            throw new Reply("missing", slots.size(), others);
        }
        return named;
    }

    private Object invoke(List<Executable> candidates, Object target, List<Wire> numbers)
            throws Reply, ReflectiveOperationException {
        List<Executable> asInCourse = new ArrayList<>(candidates);
        asInCourse.removeIf(candidate -> !signatures.contains(signatureOf(candidate)));

        for (List<Executable> group : List.of(asInCourse, candidates)) {
            for (boolean isStrict : new boolean[] {true, false}) {
                for (Executable candidate : group) {
                    Object[] arguments = argumentsFor(candidate, numbers, new Maker(slots, isStrict));
                    if (arguments != null) {
                        return invoke(candidate, target, numbers, arguments);
                    }
                }
            }
        }
        throw new Reply("unfit", slots.size());
    }

    private Object invoke(Executable chosen, Object target, List<Wire> numbers, Object[] arguments)
            throws ReflectiveOperationException {
        for (int i = 0; i < arguments.length; i++) {
            slots.set(numbers.get(i).number(), arguments[i]);
        }

        chosen.setAccessible(true);
        return chosen instanceof Method
                ? ((Method) chosen).invoke(target, arguments)
                : ((Constructor<?>) chosen).newInstance(arguments);
    }

    /** A type whose name is one letter is taken for a type parameter, and is `?`. */
    private static String signatureOf(Executable candidate) {
        StringJoiner types = new StringJoiner(",", "(", ")");
        for (Type type : candidate.getGenericParameterTypes()) {
            String name = type.getTypeName().replaceAll("<.*>", "").replaceAll(".*[.$]", "");
            types.add(name.replaceAll("^\\w\\b", "?"));
        }
        return types.toString();
    }

    /** Null if they do not fit. */
    private Object[] argumentsFor(Executable candidate, List<Wire> numbers, Maker maker) {
        Type[] types = candidate.getGenericParameterTypes();
        if (types.length != numbers.size() || candidate.getParameterCount() != types.length) {
            return null;
        }

        Object[] arguments = new Object[types.length];
        try {
            for (int i = 0; i < types.length; i++) {
                arguments[i] = maker.make(slots.get(numbers.get(i).number()), types[i]);
            }
        } catch (Maker.Unfit unfit) {
            return null;
        }
        return arguments;
    }

    private void reply(String line) throws IOException {
        System.out.flush();
        stdout.write(MARK);
        System.err.write(MARK, 0, MARK.length);
        System.err.flush();
        send(line);
        openSystemOut();
    }

    private void openSystemOut() {
        System.setOut(new PrintStream(stdout, true, StandardCharsets.UTF_8));
    }

    private void send(String line) throws IOException {
        answers.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
