import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** jps and jstat. */
final class Counters {
    private Counters() {}

    static Path fileOf(Vm.Running target) {
        return Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), target.pid);
    }

    static Vm.Running startListed(Vm vm, String... arguments) throws Exception {
        Vm.Running target = vm.startReady(arguments);
        Check.eventually("a counters file", () -> Files.exists(fileOf(target)));
        return target;
    }

    /** A dash is left out. */
    private static Map<String, Double> jstat(Vm vm, String option, Vm.Running target) throws Exception {
        List<String> lines = vm.runTool("jstat", "-J-Duser.language=en", option, target.pid).lines().toList();
        Check.equal(2, lines.size(), "the count of the lines " + lines);
        String[] names = lines.get(0).trim().split(" +"), values = lines.get(1).trim().split(" +");
        Map<String, Double> columns = new HashMap<>();
        for (int i = 0; i < names.length; i++) {
            if (!values[i].equals("-")) columns.putIfAbsent(names[i], Double.valueOf(values[i]));
        }
        return columns;
    }

    public static List<Object> listing(Vm vm) throws Exception {
        Vm.Running target = startListed(vm, "-Dcolour=green", "Service", "one", "two");
        Map<String, Double> classes = jstat(vm, "-class", target);
        return List.of(Check.find("^" + target.pid + " (Service one two) .*-Xmx128m.* -Dcolour=green",
            vm.runTool("jps", "-mv")),
            classes.get("Loaded") > 300, classes.get("Bytes") > 500, classes.get("Unloaded"),
                classes.containsKey("Time"),
            PosixFilePermissions.toString(Files.getPosixFilePermissions(fileOf(target))), target.finish(),
            Files.exists(fileOf(target)));
    }

    public static void everyCollector(Vm vm) throws Exception {
        for (String name : List.of("Serial", "Parallel", "ConcMarkSweep", "G1", "Z", "Shenandoah", "MarkSweep",
            "RefCount", "LXR", "Pauseless", "Epsilon")) {
            Vm.Running target = startListed(vm, "-XX:+Use" + name + "GC", "Service");
            if (!name.equals("Epsilon")) {
                for (String work : List.of("churn", "collect"))
                    Check.equal("done", target.ask(work), name + "'s answer");
            }
            Check.eventually(name + " shows its pauses, and the 16 MB that are kept", () -> {
                Map<String, Double> gc = jstat(vm, "-gc", target);
                double used = gc.get("OU") + gc.getOrDefault("EU", 0.0),
                    pauses = gc.get("YGC") + gc.get("FGC") + gc.get("CGC");
                return used > 16384 && used < 32768 && gc.get("OU") <= gc.get("OC") && gc.get("MU") > 0
                    && (name.matches("Pauseless|Epsilon") ? pauses == 0 : pauses > 1);
            });
            if (name.equals("Serial")) {
                Map<String, Double> gc = jstat(vm, "-gc", target), share = jstat(vm, "-gcutil", target);
                Check.that(gc.get("YGC") > 3 && gc.get("FGC") == 1 && gc.get("GCT") > 0, "the pauses in " + gc);
                Check.that(gc.get("S0C") > 0 && gc.get("S0C").equals(gc.get("S1C")), "two survivor spaces in " + gc);
                Check.that(Math.abs(share.get("O") - 100 * gc.get("OU") / gc.get("OC")) < 0.1, "the share in " + share);
            }
            if (name.equals("Shenandoah")) {
                for (String option : List.of("-gccapacity", "-gcmetacapacity", "-gcnewcapacity", "-gcold",
                    "-gcoldcapacity"))
                    Check.that(jstat(vm, option, target).get("FGC") >= 0, "a count in " + option);
            }
            target.finish();
        }
    }

    public static void staleFilesGo(Vm vm) throws Exception {
        Vm.Running killed = startListed(vm, "-XX:+StartAttachListener", "Service"), living = startListed(vm, "Service");
        Check.that(Files.exists(Attach.socketOf(killed)), "a socket");
        killed.process.destroyForcibly().waitFor();
        startListed(vm, "Service");
        Check.that(!Files.exists(fileOf(killed)), "no file of the dead process");
        Check.that(Files.exists(fileOf(living)), "the file of the living one");
        Files.deleteIfExists(Attach.socketOf(killed)); // A HotSpot that has started meanwhile takes only the file.
    }

    public static void failedLaunchLeavesNothing(Vm vm) throws Exception {
        Vm.Running target = vm.start("-XX:+StartAttachListener", "Missing");
        Check.find("Missing", target.finish());
        Check.that(!Files.exists(fileOf(target)) && !Files.exists(Attach.socketOf(target)), "no file and no socket");
    }

    /** The target alone sees a /tmp of 64 KB, in which `setup` has run. gari and the JDK may lie in the real one. */
    private static Vm.Running startWithOwnTmp(Vm vm, String setup) throws Exception {
        return vm.spawn(List.of("unshare", "-Urm", "sh", "-ec", """
            own=$(mktemp -d own.XXXXXX)
            mount -t tmpfs -o size=64k none "$own"
            for folder in "${0%/bin/*}" "$1" "$2"; do
                case $folder in /tmp/*)
                    mkdir -p "$own${folder#/tmp}"
                    mount --rbind "$folder" "$own${folder#/tmp}"
                esac
            done
            mount --rbind "$own" /tmp
            (cd /tmp && eval "$3")
            exec "$0" -Xmx128m -XX:+StartAttachListener -cp "$1" Service
            """, vm.executable.toString(), vm.targets.toString(), System.getProperty("java.home"), setup));
    }

    public static void unusableTmp(Vm vm) throws Exception {
        if (!vm.spawn(List.of("sh", "-c", "unshare -Urm mount -t tmpfs none .")).finish().isEmpty()) {
            System.out.println("skipped Counters.unusableTmp, which needs user namespaces");
            return;
        }
        String usable = "true", readOnly = "mount -o remount,bind,ro /tmp";
        for (String setup : List.of(usable, readOnly, "head -c 65536 /dev/zero > filling",
            "mkdir elsewhere && ln -s elsewhere hsperfdata_root", "mkdir -m 777 hsperfdata_root")) {
            Vm.Running target = startWithOwnTmp(vm, setup);
            if (setup.equals(readOnly)) Check.find("No tool can attach.*Read-only file system", target.line());
            Check.equal("ready", target.line(), "the first line after " + setup);
            Check.equal("done", target.ask("churn"), "the answer after " + setup);
            Path tmp = Path.of("/proc", target.pid, "root/tmp"), file = tmp.resolve("hsperfdata_root/" + target.pid);
            Check.eventually("a counters file only in a usable folder, after " + setup,
                () -> Files.exists(file) == setup.equals(usable));
            Check.equal(!setup.equals(readOnly), Files.exists(tmp.resolve(".java_pid" + target.pid)), "a socket");
            Check.equal(List.of("", 0), List.of(target.finish(), target.process.exitValue()), "the end after " + setup);
        }
    }

    public static void noFile(Vm vm) throws Exception {
        Vm.Running off = vm.startReady("-XX:-UsePerfData", "Service");
        Vm.Running full = vm.spawn(List.of("sh", "-c", "ulimit -f 0 && exec \"$0\" -cp \"$1\" Service",
            vm.executable.toString(), vm.targets.toString()));
        Check.equal("ready", full.line(), "the first line with no room for a file");
        for (Vm.Running target : List.of(off, full)) {
            Check.find("^gari version", Attach.jcmd(target, "VM.version"));
            Check.that(!Files.exists(fileOf(target)), "no counters file");
            Check.equal("", target.finish(), "the output");
        }
    }
}
