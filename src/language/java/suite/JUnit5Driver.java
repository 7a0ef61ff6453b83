package fairmark;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** Lists or runs the tests of JUnit 5's platform. The id of a test is the platform's own. */
final class JUnit5Driver implements TestExecutionListener {
    private final Records records;
    private TestPlan plan;

    private JUnit5Driver(Records records) {
        this.records = records;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Records records = new Records(arguments);
        JUnit5Driver driver = new JUnit5Driver(records);
        Launcher launcher = LauncherFactory.create();
        driver.plan = launcher.discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(driver.selectors())
                .configurationParameters(driver.settings())
                .build());

        if (records.isListing) {
            driver.plan.getRoots().forEach(driver::list);
        } else {
            launcher.execute(driver.plan, driver);
        }
        records.finish();
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        settings.put("junit.jupiter.execution.parallel.enabled", "false");
        settings.put("junit.jupiter.extensions.autodetection.enabled", "false");
        if (records.runsDisabled) {
            settings.put("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition");
        }
        return settings;
    }

    private List<DiscoverySelector> selectors() throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String id : records.wanted) {
            selectors.add(DiscoverySelectors.selectUniqueId(id));
        }
        if (records.isListing) {
            for (String name : records.files.keySet()) {
                addClass(Class.forName(name, false, JUnit5Driver.class.getClassLoader()), selectors);
            }
        }
        return selectors;
    }

    private static void addClass(Class<?> type, List<DiscoverySelector> selectors) {
        selectors.add(DiscoverySelectors.selectClass(type));
        for (Class<?> member : type.getDeclaredClasses()) {
            if (Modifier.isStatic(member.getModifiers())) {
                addClass(member, selectors);
            }
        }
    }

    /** A method that makes its tests as it runs is listed as one test. */
    private void list(TestIdentifier node) {
        if (methodOf(node) != null) {
            records.found(describe(node));
        } else {
            plan.getChildren(node).forEach(this::list);
        }
    }

    private static MethodSource methodOf(TestIdentifier node) {
        return node.getSource().filter(MethodSource.class::isInstance).map(MethodSource.class::cast).orElse(null);
    }

    private Map<String, Object> describe(TestIdentifier test) {
        // The numbers of a test that a method made, such as [2].
        String variant = "";
        TestIdentifier method = test;
        for (TestIdentifier node = test; node != null; node = plan.getParent(node).orElse(null)) {
            String id = node.getUniqueId();
            String last = id.substring(id.lastIndexOf("/[") + 1);
            if (last.matches("\\[[a-z-]+:#\\d+\\]")) {
                variant = "[" + last.substring(last.indexOf('#') + 1) + variant;
            } else if (methodOf(node) != null) {
                method = node;
            }
        }

        MethodSource source = methodOf(method);
        String ownName = method.getLegacyReportingName();
        if (ownName.startsWith(source.getMethodName() + "[")) {
            variant = ownName.substring(source.getMethodName().length());
        }
        Map<String, Object> facts =
                records.describe(test.getUniqueId(), source.getJavaClass(), source.getJavaMethod(), variant);
        if (!test.getDisplayName().startsWith(source.getMethodName())) {
            facts.putIfAbsent("title", test.getDisplayName());
        }
        if (method != test) {
            facts.put("within", method.getUniqueId());
        }
        return facts;
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
        if (node.isTest() && !records.wanted.contains(node.getUniqueId())) {
            records.found(describe(node));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        records.failed(idsAt(node), Failures.skip(reason));
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (node.isTest()) {
            records.begin(node.getUniqueId());
        } else {
            records.prepare(idsAt(node));
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(new AssertionError());
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            records.failed(idsAt(node), Failures.skip(error.getMessage()));
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            records.failed(idsAt(node), failureOf(error));
        } else if (node.isTest()) {
            records.passed(node.getUniqueId());
        }
    }

    private List<String> idsAt(TestIdentifier node) {
        String id = node.getUniqueId();
        return node.isTest() ? Collections.singletonList(id) : records.wantedStartingWith(id);
    }

    private static Map<String, Object> failureOf(Throwable error) {
        Map<String, Object> failure = Failures.of(error);
        if (error instanceof AssertionFailedError) {
            AssertionFailedError assertion = (AssertionFailedError) error;
            if (assertion.isExpectedDefined() && assertion.isActualDefined()) {
                Failures.withValues(failure, assertion.getExpected().getValue(), assertion.getActual().getValue());
            }
        }
        return failure;
    }
}
