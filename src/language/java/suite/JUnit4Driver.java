package fairmark;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.ComparisonFailure;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;

/** Lists or runs the tests of one class of JUnit 4's after another. */
final class JUnit4Driver extends RunListener {
    private final Records records;
    /** What the id of each of this class's tests begins with. */
    private final String prefix;
    /** Two rounds of a test may have one name, and their descriptions are then equal. */
    private final Map<Description, String> ids = new IdentityHashMap<>();
    /** For a runner that describes a test anew each time. */
    private final Map<Description, String> idsByName = new HashMap<>();
    private String running;
    private Map<String, Object> failure;

    private JUnit4Driver(Records records, String className) {
        this.records = records;
        this.prefix = className + "::";
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Records records = new Records(arguments);
        Set<String> listed = new HashSet<>();
        for (String name : records.files.keySet()) {
            Class<?> type = Class.forName(name, false, JUnit4Driver.class.getClassLoader());
            JUnit4Driver driver = new JUnit4Driver(records, name);
            List<String> ids = records.wantedStartingWith(driver.prefix);

            if (records.isListing && holdsTests(type)) {
                records.prepare(ids);
                Description all = driver.runnerOf(type).getDescription();
                driver.giveIds(all, new HashMap<>());
                driver.list(all, type, listed);
            } else if (!ids.isEmpty()) {
                records.prepare(ids);
                driver.run(type);
            }
        }
        records.finish();
    }

    private static boolean holdsTests(Class<?> type) {
        boolean hasTests = type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type);
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                hasTests |= method.isAnnotationPresent(Test.class);
            }
        }
        return hasTests && !Modifier.isAbstract(type.getModifiers());
    }

    /** The rounds of a test go by their numbers, since their names may come from the code under test. */
    private void giveIds(Description description, Map<String, Integer> rounds) {
        for (Description child : description.getChildren()) {
            giveIds(child, rounds);
        }
        if (description.isTest() && !ids.containsKey(description)) {
            String method = String.valueOf(description.getMethodName()).replaceAll("(?s)[\\[(\\n].*", "");
            String name = description.getClassName() + "." + method;
            ids.put(description, prefix + name + "#" + rounds.merge(name, 1, Integer::sum));
            idsByName.putIfAbsent(description, ids.get(description));
        }
    }

    private String idOf(Description test) {
        return ids.getOrDefault(test, idsByName.getOrDefault(test, ""));
    }

    private void list(Description description, Class<?> type, Set<String> listed) {
        for (Description child : description.getChildren()) {
            list(child, type, listed);
        }
        String name = description.getMethodName();
        if (!description.isTest() || name == null || !listed.add(idOf(description).substring(prefix.length()))) {
            return;
        }

        Class<?> owner = description.getTestClass() == null ? type : description.getTestClass();
        for (Method method : owner.getMethods()) {
            if (name.equals(method.getName()) || name.startsWith(method.getName() + "[")) {
                String variant = name.substring(method.getName().length());
                records.found(records.describe(idOf(description), owner, method, variant));
                return;
            }
        }
        records.found(records.describe(idOf(description), owner, null, "." + name));
    }

    private void run(Class<?> type) {
        if (type.isAnnotationPresent(Ignore.class) && !records.runsDisabled) {
            records.failed(records.wantedStartingWith(prefix), Failures.skip(""));
            return;
        }
        Runner runner = runnerOf(type);
        giveIds(runner.getDescription(), new HashMap<>());

        JUnitCore core = new JUnitCore();
        core.addListener(this);
        core.run(Request.runner(runner).filterWith(new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                return records.wanted.contains(idOf(description))
                        || description.getChildren().stream().anyMatch(this::shouldRun)
                        || "initializationError".equals(description.getMethodName());
            }

            @Override
            public String describe() {
                return "the wanted tests";
            }
        }));
    }

    private Runner runnerOf(Class<?> type) {
        boolean listsDisabled = records.isListing && type.isAnnotationPresent(Ignore.class);
        if ((records.runsDisabled || listsDisabled) && !type.isAnnotationPresent(RunWith.class)) {
            try {
                return new BlockJUnit4ClassRunner(type) {
                    @Override
                    protected boolean isIgnored(FrameworkMethod method) {
                        return false;
                    }
                };
            } catch (InitializationError notOfThisSort) {
                // The usual runner knows the other sorts of class, and reports what is wrong with this one.
            }
        }
        return Request.aClass(type).getRunner();
    }

    @Override
    public void testStarted(Description test) {
        if (records.wanted.contains(idOf(test))) {
            running = idOf(test);
            failure = null;
            records.begin(running);
        }
    }

    @Override
    public void testFailure(Failure failed) {
        Throwable error = failed.getException();
        Map<String, Object> described = Failures.of(error);
        if (error instanceof ComparisonFailure) {
            ComparisonFailure comparison = (ComparisonFailure) error;
            Failures.withValues(described, comparison.getExpected(), comparison.getActual());
        }
        note(failed.getDescription(), described);
    }

    @Override
    public void testAssumptionFailure(Failure failed) {
        note(failed.getDescription(), Failures.skip(failed.getMessage()));
    }

    private List<String> wantedBelow(Description description) {
        List<String> below = new ArrayList<>();
        for (Description child : description.getChildren()) {
            below.addAll(wantedBelow(child));
        }
        if (records.wanted.contains(idOf(description))) {
            below.add(idOf(description));
        }
        return below;
    }

    /** A failure outside any test is that of a class's set-up. */
    private void note(Description where, Map<String, Object> described) {
        if (running == null) {
            List<String> below = wantedBelow(where);
            records.failed(below.isEmpty() ? records.wantedStartingWith(prefix) : below, described);
        } else if (failure == null) {
            failure = described;
        }
    }

    @Override
    public void testIgnored(Description test) {
        records.failed(Collections.singleton(idOf(test)), Failures.skip(""));
    }

    @Override
    public void testFinished(Description test) {
        if (running != null && failure == null) {
            records.passed(running);
        } else if (running != null) {
            records.failed(Collections.singleton(running), failure);
        }
        running = null;
    }
}
