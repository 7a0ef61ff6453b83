package fairmark;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Writes a value as a line of words. It never asks an object whether it equals anything. */
final class Writer {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_WORDS = 1_000_000;

    private final List<String> words = new ArrayList<>();
    private final Set<Object> around = Collections.newSetFromMap(new IdentityHashMap<>());

    static String write(Object value) {
        Writer writer = new Writer();
        writer.add(value);
        return String.join(" ", writer.words);
    }

    private void add(Object wrapped) {
        Object value = unwrap(wrapped);
        String word = wordOf(value);
        if (word != null) {
            words.add(word);
        } else if (around.size() > MAX_DEPTH || words.size() > MAX_WORDS || !around.add(value)) {
            words.add(Wire.word('o', "..."));
        } else {
            addParts(value);
            around.remove(value);
        }
    }

    private static Object unwrap(Object value) {
        if (value instanceof Optional) {
            return ((Optional<?>) value).orElse(null);
        } else if (value instanceof OptionalInt) {
            return ((OptionalInt) value).stream().boxed().findAny().orElse(null);
        } else if (value instanceof OptionalLong) {
            return ((OptionalLong) value).stream().boxed().findAny().orElse(null);
        } else if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).stream().boxed().findAny().orElse(null);
        }
        return value;
    }

    private static String wordOf(Object value) {
        if (value == null) {
            return "n";
        } else if (value instanceof Boolean) {
            return (Boolean) value ? "t" : "f";
        } else if (value instanceof Float) {
            return "g" + value;
        } else if (value instanceof Double || value instanceof BigDecimal) {
            return "d" + value;
        } else if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
            return "i" + value;
        } else if (value instanceof Short || value instanceof Byte) {
            return "i" + value;
        } else if (value instanceof String || value instanceof Character || value instanceof StringBuilder) {
            return Wire.word('s', value.toString());
        } else if (value instanceof Enum) {
            return Wire.word('s', ((Enum<?>) value).name());
        }
        return null;
    }

    private void addParts(Object value) {
        List<Object> parts = new ArrayList<>();
        char sort = 'l';
        if (value instanceof Wire) {
            // No call has taken it.
            Wire wire = (Wire) value;
            words.add(wire.sort == 's' ? Wire.word('s', wire.text) : wire.sort + wire.text);
            wire.items.forEach(this::add);
            return;
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(Array.get(value, i));
            }
        } else if (value instanceof Collection) {
            sort = value instanceof Set ? 'z' : 'l';
            parts.addAll((Collection<?>) value);
        } else if (value instanceof Map) {
            sort = 'm';
            ((Map<?, ?>) value).forEach((key, item) -> Collections.addAll(parts, key, item));
        } else if (value instanceof Map.Entry) {
            sort = 'u';
            Collections.addAll(parts, ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
        } else {
            sort = 'r';
            parts.add(value.getClass().getSimpleName());
            Fields.of(value).forEach((name, field) -> Collections.addAll(parts, name, field));
        }

        if (sort == 'r' && parts.size() == 1) {
            words.add(Wire.word('o', "<" + parts.get(0) + " object>"));
            return;
        }
        words.add(String.valueOf(sort) + parts.size());
        parts.forEach(this::add);
    }
}
