import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * {@code RunPrograms VM PLACE[,OPTION...]...} runs each {@link Program} of each place, a file or a folder, on the VM
 * with those options, and compares what it does with what HotSpot did.
 *
 * <p>An argument such as {@code 1/4} makes a cross-section of those behind it: each runs every fourth of its programs,
 * and starts one program further on than the one before. So all programs and all options still have their turns.
 * JDK 17, 21 and 25 start one program apart too.
 */
public class RunPrograms {
    private static final int AT_ONCE = 2;

    public static void main(String[] args) throws Exception {
        List<Callable<Boolean>> tests = new ArrayList<>();
        int skipped = 0;
        int stride = 1;
        int start = Runtime.version().feature() / 4;
        for (String request : List.of(args).subList(1, args.length)) {
            if (request.matches("1/[1-9][0-9]*")) {
                stride = Integer.parseInt(request.substring(2));
                continue;
            }
            int turn = start++;
            List<String> vm = new ArrayList<>(List.of(request.split(",")));
            Path place = Path.of(vm.set(0, Path.of(args[0]).toAbsolutePath().toString()));
            for (Program program : Program.find(place)) {
                if (turn++ % stride != 0) {
                    continue;
                }
                if (program.suits(vm)) {
                    program.build();
                    tests.add(() -> passes(program, vm));
                } else {
                    skipped++;
                }
            }
        }

        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        List<Future<Boolean>> results = pool.invokeAll(tests);
        pool.shutdown();
        int passed = 0;
        for (Future<Boolean> result : results) {
            passed += result.get() ? 1 : 0;
        }
        System.out.printf("programs on JDK %d: %d passed, %d failed, %d skipped%n", Runtime.version().feature(), passed,
                tests.size() - passed, skipped);
        System.exit(passed > 0 && passed == tests.size() ? 0 : 1);
    }

    private static boolean passes(Program program, List<String> vm) throws Exception {
        String fault = program.fault(program.run(vm));
        if (fault != null) {
            System.out.println("FAIL " + program.source().getParent().getFileName() + "/" + program.name() + " "
                    + vm.subList(1, vm.size()) + ": " + fault);
        }
        return fault == null;
    }
}
