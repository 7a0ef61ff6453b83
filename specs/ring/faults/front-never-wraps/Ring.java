import java.util.NoSuchElementException;

/** A queue of a fixed capacity. */
public class Ring {
    private final int[] items;
    private int first;
    private int size;

    public Ring(int capacity) {
        items = new int[capacity];
    }

    public int size() {
        return size;
    }

    /** Adds an item at the back, and says whether there was room for it. */
    public boolean offer(int item) {
        if (size == items.length) {
            return false;
        }
        items[(first + size) % items.length] = item;
        size++;
        return true;
    }

    /** Takes the item at the front. An empty ring throws NoSuchElementException. */
    public int remove() {
        if (size == 0) {
            throw new NoSuchElementException("the ring is empty");
        }
        int item = items[first];
        first++;
        size--;
        return item;
    }
}
