/** A queue of a fixed capacity. */
public class Ring {
    public Ring(int capacity) {
        // Your code here.
    }

    public int size() {
        throw new UnsupportedOperationException("size is not written yet");
    }

    /** Adds an item at the back, and says whether there was room for it. */
    public boolean offer(int item) {
        throw new UnsupportedOperationException("offer is not written yet");
    }

    /** Takes the item at the front. An empty ring throws NoSuchElementException. */
    public int remove() {
        throw new UnsupportedOperationException("remove is not written yet");
    }
}
