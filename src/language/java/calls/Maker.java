package fairmark;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes an argument of the type that a method asks for. */
final class Maker {
    /** The value cannot be of that type. */
    static final class Unfit extends Exception {
        private static final long serialVersionUID = 1;
    }

    private final List<Object> slots;
    /** Of several methods with one name, that is tried first which needs no change of a value's sort. */
    private final boolean isStrict;

    Maker(List<Object> slots, boolean isStrict) {
        this.slots = slots;
        this.isStrict = isStrict;
    }

    /** A value is a {@link Wire} until a call has taken it. */
    Object make(Object value, Type type) throws Unfit {
        Class<?> wanted = MethodType.methodType(erase(type)).wrap().returnType();
        if (!(value instanceof Wire)) {
            if (value == null ? !erase(type).isPrimitive() : wanted.isInstance(value)) {
                return value;
            }
            if (isStrict || value == null) {
                throw new Unfit();
            }
            return make(new Wire(Arrays.asList(Writer.write(value).split(" ")).iterator()), type);
        }

        Wire wire = (Wire) value;
        if (wire.sort == '@') {
            return make(slots.get(wire.number()), type);
        }
        if (wanted == Optional.class) {
            return Optional.ofNullable(make(wire, argument(type, 0)));
        }
        if (wire.sort == 'n') {
            return make(null, type);
        }

        try {
            return wanted.cast(wire.isGroup() ? group(wire, type, wanted) : scalar(wire, wanted));
        } catch (ArithmeticException | ClassCastException | ReflectiveOperationException cause) {
            throw new Unfit();
        }
    }

    private Object scalar(Wire wire, Class<?> wanted) throws Unfit {
        switch (wire.sort) {
            case 't':
            case 'f':
                return wire.sort == 't';
            case 's':
                return text(wire.text, wanted);
            case 'i':
                return whole(new BigInteger(wire.text), wanted);
            case 'd':
            case 'g':
                return fraction(wire.text, wanted);
            default:
                throw new Unfit();
        }
    }

    private Object text(String text, Class<?> wanted) {
        if (isStrict) {
            return text;
        } else if (wanted == Character.class && text.length() == 1) {
            return text.charAt(0);
        } else if (wanted == char[].class) {
            return text.toCharArray();
        } else if (wanted == StringBuilder.class) {
            return new StringBuilder(text);
        }
        for (Object constant : wanted.isEnum() ? wanted.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(text)) {
                return constant;
            }
        }
        return text;
    }

    private Object whole(BigInteger number, Class<?> wanted) {
        if (wanted == BigInteger.class || number.bitLength() > 63 && wanted == Object.class) {
            return number;
        } else if (wanted == Long.class) {
            return number.longValueExact();
        } else if (!isStrict && wanted == Short.class) {
            return number.shortValueExact();
        } else if (!isStrict && wanted == Byte.class) {
            return number.byteValueExact();
        } else if (!isStrict && (wanted == Double.class || wanted == Float.class || wanted == BigDecimal.class)) {
            return fraction(number.toString(), wanted);
        } else if (number.bitLength() > 31) {
            return number.longValueExact();
        }
        return number.intValue();
    }

    private Object fraction(String text, Class<?> wanted) {
        if (wanted == BigDecimal.class) {
            return new BigDecimal(text);
        } else if (wanted == Float.class && !isStrict) {
            return Float.valueOf(text);
        }
        return Double.valueOf(text);
    }

    private Object group(Wire wire, Type type, Class<?> wanted) throws Unfit, ReflectiveOperationException {
        List<Wire> items = wire.items;
        boolean hasFraction = wire.sort != 'm' && items.stream().anyMatch(item -> item.sort == 'd');
        if (wanted.isArray() && (wire.sort != 'm' || items.isEmpty())) {
            boolean isGeneric = type instanceof GenericArrayType;
            Type item = isGeneric ? ((GenericArrayType) type).getGenericComponentType() : wanted.getComponentType();
            Object array = Array.newInstance(wanted.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, item(items.get(i), item, hasFraction));
            }
            return array;
        }

        Object made = empty(wire, wanted);
        if (made instanceof Map && wire.sort == 'm') {
            @SuppressWarnings("unchecked")
            Map<Object, Object> map = (Map<Object, Object>) made;
            for (int i = 0; i < items.size(); i += 2) {
                map.put(make(items.get(i), argument(type, 0)), make(items.get(i + 1), argument(type, 1)));
            }
            return map;
        }
        if (wire.sort == 'm' && !items.isEmpty()) {
            throw new Unfit();
        }

        @SuppressWarnings("unchecked")
        Collection<Object> collection = (Collection<Object>) made;
        for (Wire item : items) {
            collection.add(item(item, argument(type, 0), hasFraction));
        }
        return collection;
    }

    /** A type parameter stands for one type, so the 2 in `[1.5, 2]` is a Double. */
    private Object item(Wire item, Type type, boolean hasFraction) throws Unfit {
        boolean isFraction = hasFraction && item.sort == 'i' && type instanceof TypeVariable;
        return isFraction ? make(Double.valueOf(item.text), type) : make(item, type);
    }

    /** An empty collection or map, which the method may change. */
    private static Object empty(Wire wire, Class<?> wanted) throws Unfit, ReflectiveOperationException {
        Object natural = wire.sort == 'm' ? new LinkedHashMap<>() : wire.sort == 'z' ? new LinkedHashSet<>() : null;
        Object[] usual = {
            natural, new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(), new TreeSet<>(), new TreeMap<>(),
        };
        for (Object candidate : usual) {
            if (wanted.isInstance(candidate)) {
                return candidate;
            }
        }
        if (Modifier.isAbstract(wanted.getModifiers()) || !wanted.getName().startsWith("java.util.")) {
            throw new Unfit();
        }
        return wanted.getConstructor().newInstance();
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType
                ? ((ParameterizedType) type).getActualTypeArguments()[index]
                : Object.class;
    }

    private static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType) {
            return erase(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(erase(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        } else if (type instanceof TypeVariable) {
            return erase(((TypeVariable<?>) type).getBounds()[0]);
        } else if (type instanceof WildcardType) {
            return erase(((WildcardType) type).getUpperBounds()[0]);
        }
        return (Class<?>) type;
    }
}
