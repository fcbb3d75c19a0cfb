import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Flight recordings, as the JDK's reader and its jfr tool see them. */
final class Flight {
    private Flight() {}

    private static List<RecordedEvent> events(Path file, String name) throws Exception {
        return RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().equals("jdk." + name)).toList();
    }

    private static List<String> ownFrames(RecordedEvent event) {
        return event.getStackTrace() == null ? List.of() : event.getStackTrace().getFrames().stream()
            .filter(frame -> frame.getMethod().getType().getName().equals("Busy"))
            .map(frame -> frame.getMethod().getName() + ":" + frame.getLineNumber()).toList();
    }

    private static double weight(List<RecordedEvent> samples, Predicate<RecordedEvent> counts) {
        return samples.stream().filter(counts).mapToLong(sample -> sample.getLong("weight")).sum();
    }

    private static Path record(Vm vm) throws Exception {
        vm.transcript("-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints",
            "-XX:StartFlightRecording=filename=run.jfr,settings=profile", "Busy", "1000");
        return vm.folder.resolve("run.jfr");
    }

    public static List<Object> whatHappened(Vm vm) throws Exception {
        Path file = record(vm);
        List<Object> seen = new ArrayList<>();
        List<RecordedEvent> samples = events(file, "ExecutionSample").stream()
            .filter(sample -> ownFrames(sample).toString().contains("compute")).toList();
        long inlined = samples.stream().map(sample -> sample.getStackTrace().getFrames().get(0))
            .filter(top -> top.getMethod().getName().equals("stir") && top.getType().equals("Inlined")).count();
        seen.add("most samples in the inlined method: " + (samples.size() > 20 && inlined > 0.6 * samples.size()));
        seen.add(samples.get(0).getThread("sampledThread").getJavaName() + " " + samples.get(0).getString("state"));

        seen.add(events(file, "ObjectAllocationSample").stream()
            .filter(sample -> ownFrames(sample).toString().startsWith("[allocate"))
            .map(sample -> sample.getClass("objectClass").getName()).filter("[B"::equals).count() > 0);

        for (String name : List.of("ThreadSleep", "JavaMonitorEnter", "JavaMonitorWait", "ThreadPark")) {
            for (RecordedEvent wait : events(file, name)) {
                if (ownFrames(wait).isEmpty() || wait.getDuration().toMillis() < 55) continue;
                String line = name + " " + wait.getThread().getJavaName() + " " + ownFrames(wait);
                for (String field : List.of("monitorClass", "parkedClass"))
                    if (wait.hasField(field)) line += " " + wait.getClass(field).getName();
                for (String field : List.of("time", "timeout"))
                    if (wait.hasField(field)) line += " " + Math.round(wait.getDuration(field).toNanos() / 1e7);
                seen.add(line + (wait.hasField("timedOut") && wait.getBoolean("timedOut") ? " timed out" : ""));
            }
        }

        RecordedEvent asked = events(file, "GarbageCollection").stream()
            .filter(gc -> gc.getString("cause").equals("System.gc()")).findFirst().orElseThrow();
        Predicate<RecordedEvent> belongs = event -> event.getInt("gcId") == asked.getInt("gcId");
        seen.add(events(file, "GCHeapSummary").stream().filter(belongs).map(heap -> heap.getString("when")).sorted()
            .toList());
        long paused = events(file, "GCPhasePause").stream().filter(belongs)
            .mapToLong(pause -> pause.getDuration().toNanos()).sum();
        seen.add("the pauses add up: "
            + (paused > 0 && Math.abs(paused - asked.getDuration("sumOfPauses").toNanos()) < 1000));
        seen.add(events(file, "Deoptimization").stream().filter(event -> event.getStackTrace() != null)
            .map(event -> event.getStackTrace().getFrames().get(0)).map(RecordedFrame::getMethod)
            .anyMatch(method -> method.getName().equals("choose")));
        return seen;
    }

    public static void jfrTool(Vm vm) throws Exception {
        List<RecordedEvent> allocations = events(record(vm), "ObjectAllocationSample");
        double bytes = weight(allocations, sample -> true);
        double arrays = weight(allocations, sample -> sample.getClass("objectClass").getName().equals("[B")) / bytes;
        Check.that(bytes > 0.7e9 && bytes < 1.1e9, "about 960 MB in all, not " + bytes);
        Check.that(arrays > 0.5 && arrays < 0.95, "about three quarters of the bytes in arrays, not " + arrays);
        Check.find("jdk.ExecutionSample +[1-9]", vm.runTool("jfr", "summary", "run.jfr"));
        Check.find("method = Busy.compute\\(long\\)", vm.runTool("jfr", "print", "--events", "Compilation", "run.jfr"));
        Check.find("\\]\\s*\\}\\s*\\}\\s*\\z", vm.runTool("jfr", "print", "--json", "--stack-depth", "1", "run.jfr"));
        String all = vm.runTool("jfr", "print", "run.jfr");
        Check.find("Busy.waitInEveryWay\\(\\) line: \\d+", all);
        Check.that(!all.contains("jfr print:"), "no complaint");
        if (Vm.JDK < 21) return;
        String[][] views = {{"hot-methods", "Busy.stir"}, {"allocation-by-site", "Busy.allocate"},
            {"gc", "Old Garbage"},
            {"contention-by-site", "Busy.lambda"}, {"gc-pauses", "Maximum Pause Time: \\d"},
            {"longest-compilations", "\\d ms"}, {"deoptimizations-by-site", "Busy.choose"},
            {"jvm-information", "gari"}};
        for (String[] view : views)
            Check.find(view[1], vm.runTool("jfr", "view", "--width", "200", view[0], "run.jfr"));
    }

    public static List<Object> commands(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        List<Object> seen = new ArrayList<>();
        seen.add(Check.find("Started recording 1", vm.runTool("jcmd", target.pid, "JFR.start", "name=long")));
        target.ask("collect");
        Attach.jcmd(target, "JFR.start name=short settings=profile");
        seen.add(Check.find("Recording 2: name=short", Attach.jcmd(target, "JFR.check")));
        target.ask("collect");
        seen.add(Check.find("Stopped recording \"short\"",
            Attach.jcmd(target, "JFR.stop name=short filename=short.jfr")));
        target.ask("collect");
        seen.add(Check.find("Dumped recording \"long\"", Attach.jcmd(target, "JFR.dump name=long filename=long.jfr")));
        seen.add(Check.find("Could not", Attach.jcmd(target, "JFR.stop name=short")));
        for (String name : List.of("short.jfr", "long.jfr")) {
            seen.add(events(vm.folder.resolve(name), "GarbageCollection").stream()
                .filter(gc -> gc.getString("cause").equals("System.gc()")).count());
        }
        Attach.jcmd(target, "JFR.start name=timed duration=1s filename=timed.jfr");
        Check.eventually("the end of the recording", () -> !Attach.jcmd(target, "JFR.check").contains("name=timed"));
        seen.add(events(vm.folder.resolve("timed.jfr"), "JVMInformation").get(0).getString("javaArguments"));
        return seen;
    }

    public static void virtualThread(Vm vm) throws Exception {
        if (Vm.JDK < 21) return;
        Check.equal(List.of("status 0"), vm.transcript("-XX:StartFlightRecording=filename=run.jfr,settings=profile",
            "Busy$OnVirtualThread"), "the run");
        for (String[] kind : new String[][] {{"ExecutionSample", "sampledThread"},
            {"ObjectAllocationSample", "eventThread"}}) {
            List<RecordedEvent> samples = events(vm.folder.resolve("run.jfr"), kind[0]).stream()
                .filter(sample -> ownFrames(sample).toString().matches(".*(compute|allocate).*")).toList();
            long whole = samples.stream().filter(sample ->
                ownFrames(sample).size() > 150 && sample.getThread(kind[1]).getBoolean("virtual")).count();
            Check.that(whole > 0.8 * samples.size(),
                "whole stacks of a virtual thread in " + kind[0] + ", not " + whole + " of " + samples.size());
        }
    }

    /** Each collection makes five events, so these fill many chunks. */
    public static void sizeIsBounded(Vm vm) throws Exception {
        vm.transcript("-XX:+UseSerialGC", "-Xmn256k", "-XX:GCStressInterval=100",
            "-XX:StartFlightRecording=filename=run.jfr,maxsize=1m", "Busy", "0");
        Path file = vm.folder.resolve("run.jfr");
        Check.that(Files.size(file) <= 1 << 20, "at most 1 MB, not " + Files.size(file));
        List<RecordedEvent> collections = events(file, "GarbageCollection");
        Check.that(collections.get(0).getInt("gcId") > 1000, "the oldest collections to be dropped");
        Check.that(collections.stream().anyMatch(gc -> gc.getString("cause").equals("System.gc()")),
            "the last to be kept");
        Check.equal(1L, events(file, "ObjectAllocationSample").stream()
            .map(sample -> sample.getStackTrace().getFrames().get(0).getMethod())
            .filter(method -> method.getName().equals("allocate")).map(method -> method.getType().getId()).distinct()
            .count(), "the ids of one class in all chunks");
    }

    /** Objects move all the time, and no pause keeps the sampler from them. */
    public static void samplesUnderPauseless(Vm vm) throws Exception {
        Check.equal(List.of("status 0"), vm.transcript("-XX:+UsePauselessGC", "-Xmx16m",
            "-XX:StartFlightRecording=filename=run.jfr,settings=profile", "Busy", "300"), "the run");
        Check.equal(List.of("main"), events(vm.folder.resolve("run.jfr"), "ExecutionSample").stream()
            .filter(sample -> ownFrames(sample).toString().contains("main:"))
            .map(sample -> sample.getThread("sampledThread").getJavaName()).distinct().toList(), "the threads");
    }

    public static void failedEndLosesNothing(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("Service");
        Attach.jcmd(target, "JFR.start name=timed duration=10ms filename=/dev/full");
        Check.find("Cannot write the flight recording /dev/full", target.line());
        Check.find("\\A0\nStopped", Attach.jcmd(target, "JFR.stop name=timed filename=saved.jfr"));
        Check.that(!events(vm.folder.resolve("saved.jfr"), "JVMInformation").isEmpty(), "a readable file");
    }

    public static void existingFiles(Vm vm) throws Exception {
        Path link = Files.createSymbolicLink(vm.folder.resolve("link"), Path.of("run.jfr"));
        Vm.Running target = vm.startReady("-XX:StartFlightRecording:filename=link", "Service");
        Check.that(Files.isSymbolicLink(link), "the link to a file that is yet to be written");
        Files.write(link, new byte[1 << 20]);
        Check.find("\\A0\n", Attach.jcmd(target, "JFR.dump"));
        Check.that(Files.size(link) < 1 << 20, "nothing of the longer file that was there");
        if (!Vm.IS_ROOT) return;
        Path foreign = Files.setAttribute(Files.writeString(vm.folder.resolve("foreign"), "kept"), "unix:uid", 65534);
        Check.find("belongs to another user", Attach.jcmd(target, "JFR.dump filename=foreign"));
        Check.equal("kept", Files.readString(foreign), "the refused file");
    }

    public static void failedStopLosesNothing(Vm vm) throws Exception {
        Vm.Running target = vm.startReady("-XX:StartFlightRecording:name=a", "Service");
        Check.find("\\A1\nCannot write", Attach.jcmd(target, "JFR.stop name=a filename=/dev/full"));
        Check.find("\\A0\nStopped.*\n\n.*gari-pid-\\d+-id-1", Attach.jcmd(target, "JFR.stop name=1 filename=."));
        Check.find("No available recordings", Attach.jcmd(target, "JFR.check"));
    }
}
