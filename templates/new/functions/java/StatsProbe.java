import fairmark.Probe;
import java.util.ArrayList;
import java.util.List;

public class StatsProbe {
    public static void main(String[] args) {
        List<Long> numbers = new ArrayList<>();
        new Probe()
                .perform("reset", request -> numbers.clear())
                .perform("add", request -> numbers.add(request.number(1)))
                .answer("largest", request -> Stats.largest(numbers.stream().mapToLong(n -> n).toArray()))
                .serve();
    }
}
