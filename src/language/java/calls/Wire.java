package fairmark;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A value as fairmark sends it: a letter for its sort, and its text or its items. It has no type yet. */
final class Wire {
    final char sort;
    final String text;
    final List<Wire> items = new ArrayList<>();

    Wire(Iterator<String> words) {
        String word = words.next();
        sort = word.charAt(0);
        text = sort == 's' ? fromHex(word.substring(1)) : word.substring(1);
        for (int left = isGroup() ? number() : 0; left > 0; left--) {
            items.add(new Wire(words));
        }
    }

    boolean isGroup() {
        return "luzm".indexOf(sort) >= 0;
    }

    int number() {
        return Integer.parseInt(text);
    }

    /** A string as a word of the given sort. */
    static String word(char sort, String text) {
        StringBuilder word = new StringBuilder().append(sort);
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            word.append(Character.forDigit(unit >> 4 & 15, 16)).append(Character.forDigit(unit & 15, 16));
        }
        return word.toString();
    }

    private static String fromHex(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(hex.substring(2 * i, 2 * i + 2), 16);
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
