package fairmark;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what an object shows of itself: the fields that are not private, and those that have a getter. */
final class Fields {
    /** It stands for the value of a getter that throws. */
    private static final Object NO_VALUE = new Object();

    private final Object object;
    private final Map<String, Object> shown = new LinkedHashMap<>();

    private Fields(Object object) {
        this.object = object;
    }

    static Map<String, Object> of(Object object) {
        Fields fields = new Fields(object);
        try {
            fields.add(object.getClass());
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
        return fields.shown;
    }

    /** A class's own fields that each object has. */
    static List<Field> declaredBy(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }

    private void add(Class<?> type) throws IllegalAccessException {
        if (type == null || type.getClassLoader() != Fields.class.getClassLoader()) {
            return;
        }
        add(type.getSuperclass());

        List<Field> fields = declaredBy(type);
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
        methods.removeIf(method -> method.getParameterCount() > 0 || method.getReturnType() == void.class);
        methods.removeIf(method -> Modifier.isStatic(method.getModifiers()));
        methods.sort(Comparator.comparing(Method::getName));
        List<Method> unpaired = new ArrayList<>(methods);
        unpaired.removeIf(method -> !isGetter(method));
        for (Field field : fields) {
            unpaired.removeIf(method -> isNamedFor(method, field));
        }

        for (Field field : fields) {
            Method named = methods.stream().filter(method -> isNamedFor(method, field)).findFirst().orElse(null);
            boolean isPrivate = Modifier.isPrivate(field.getModifiers());
            if (named != null && isPrivate) {
                // A method such as `next()` may change the object, and so is not called.
                shown.put(nameOf(field), isGetter(named) ? ask(named) : field.get(object));
                continue;
            }

            boolean isHidden = isPrivate || Modifier.isProtected(field.getModifiers());
            Method getter = named == null && isHidden ? getterOf(field, unpaired) : null;
            if (getter != null) {
                String name = getter.getName().replaceFirst("^(get|is)", "");
                shown.put(Character.toLowerCase(name.charAt(0)) + name.substring(1), field.get(object));
            } else if (!isPrivate) {
                shown.put(nameOf(field), field.get(object));
            }
        }
    }

    /** As `getX` is of `xCoord`: it gives the field's value, also while that is another. */
    private Method getterOf(Field field, List<Method> getters) throws IllegalAccessException {
        for (Method getter : getters) {
            if (getter.getReturnType() != field.getType() || !gives(getter, field)) {
                continue;
            }
            Object value = field.get(object);
            field.set(object, otherThan(value, field.getType()));
            boolean follows = gives(getter, field);
            field.set(object, value);
            if (follows) {
                return getter;
            }
        }
        return null;
    }

    private boolean gives(Method getter, Field field) throws IllegalAccessException {
        Object value = field.get(object);
        return field.getType().isPrimitive() ? value.equals(ask(getter)) : value == ask(getter);
    }

    /** A byte can be stored in a field of any type of number. */
    private static Object otherThan(Object value, Class<?> type) {
        if (type == boolean.class) {
            return !(Boolean) value;
        } else if (type == char.class) {
            return (char) ((Character) value + 1);
        } else if (type.isPrimitive()) {
            return (byte) (((Number) value).intValue() + 1);
        }
        return null;
    }

    private Object ask(Method getter) {
        try {
            getter.setAccessible(true);
            return getter.invoke(object);
        } catch (ReflectiveOperationException failure) {
            return NO_VALUE;
        }
    }

    private static boolean isGetter(Method method) {
        return method.getName().matches("(get|is)\\p{Lu}.*");
    }

    private static boolean isNamedFor(Method method, Field field) {
        String name = method.getName();
        return name.equals(nameOf(field)) || name.replaceFirst("^(get|is)", "").equalsIgnoreCase(nameOf(field));
    }

    /** Without the marks of a private field, as in `mName` or `_name`. */
    private static String nameOf(Field field) {
        return field.getName().replaceFirst("^(my?(?=[A-Z_])|_)_?", "");
    }
}
