import java.util.ArrayList;
import java.util.List;

/** Ordinary code, which makes much text and keeps a little. See docs/lessons/03-generations.md. */
public class Receipts {
    public static void main(String[] args) {
        List<String> archive = new ArrayList<>();
        for (int customer = 0; customer < 2000; customer++) {
            String receipt = "";
            for (int item = 0; item < 10; item++) receipt += "item " + item + " for customer " + customer + "\n";
            archive.add(receipt);
        }
        System.out.println(archive.size() + " receipts");
    }
}
