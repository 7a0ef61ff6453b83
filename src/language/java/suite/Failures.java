package fairmark;

import static fairmark.Records.object;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Describes an exception for fairmark, with none of the framework's frames. */
final class Failures {
    private static final int MOST_CHARACTERS = 100_000;
    private static final int MOST_FRAMES = 200;

    private Failures() {}

    static Map<String, Object> skip(String reason) {
        return object("kind", "skip", "message", clipped(reason));
    }

    static Map<String, Object> of(Throwable thrown) {
        Throwable error = thrown;
        while (error.getCause() != null && isWrapper(error)) {
            error = error.getCause();
        }

        Map<String, Object> failure = object("frames", frames(error));
        String message = clipped(error.getMessage()).trim();
        if (error instanceof AssertionError) {
            failure.put("message", message);
        } else {
            failure.put("kind", error instanceof OutOfMemoryError ? "out-of-memory" : "error");
            failure.put("message", error.getClass().getSimpleName() + (message.isEmpty() ? "" : ": " + message));
        }
        return failure;
    }

    /** Adds the two values of an assertion, and whatever its `message` says before JUnit's own words. */
    static Map<String, Object> withValues(Map<String, Object> failure, Object expected, Object actual) {
        String message = (String) failure.get("message");
        int ownWords = message.indexOf("expected:");
        if (ownWords > 0) {
            failure.put("remark", message.substring(0, ownWords).replace("==>", "").replaceAll("[\\s,]+$", ""));
        }
        failure.put("compared", object("left", value(expected), "right", value(actual), "is_left_expected", true));
        return failure;
    }

    private static Map<String, Object> value(Object value) {
        String text = clipped(String.valueOf(value));
        return value instanceof String ? object("shown", Records.quoted(text), "text", text) : object("shown", text);
    }

    private static boolean isWrapper(Throwable error) {
        return error instanceof ExceptionInInitializerError
                || error instanceof java.lang.reflect.InvocationTargetException;
    }

    private static List<Object> frames(Throwable error) {
        List<Object> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            String path = frame.getClassName().replace('.', '/');
            boolean hasLine = frame.getFileName() != null && frame.getLineNumber() > 0;
            if (frames.size() < MOST_FRAMES && hasLine && new File(".fairmark-classes", path + ".class").exists()) {
                String folder = path.substring(0, path.lastIndexOf('/') + 1);
                frames.add(object("file", folder + frame.getFileName(), "line", frame.getLineNumber()));
            }
        }
        return frames;
    }

    private static String clipped(String text) {
        return text == null ? "" : text.substring(0, Math.min(text.length(), MOST_CHARACTERS));
    }
}
