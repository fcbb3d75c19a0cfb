import static com.sun.jdi.request.StepRequest.STEP_INTO;
import static com.sun.jdi.request.StepRequest.STEP_LINE;
import static com.sun.jdi.request.StepRequest.STEP_MIN;
import static com.sun.jdi.request.StepRequest.STEP_OUT;
import static com.sun.jdi.request.StepRequest.STEP_OVER;

import com.sun.jdi.ClassType;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.LongValue;
import com.sun.jdi.MonitorInfo;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.event.ClassUnloadEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.event.WatchpointEvent;
import com.sun.jdi.request.ClassUnloadRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.ExceptionRequest;
import com.sun.jdi.request.MethodEntryRequest;
import com.sun.jdi.request.MethodExitRequest;
import com.sun.jdi.request.MonitorContendedEnterRequest;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** JDI, which is what IDEs use, and jdb and jshell. */
final class Debugger {
    private Debugger() {}

    public static List<Object> stepping(Vm vm) throws Exception {
        Session s = new Session(vm, "steps");
        s.runTo("steps");
        for (int i = 0; i < 12; i++) s.step(STEP_MIN, STEP_OVER);
        s.runTo("twice");
        s.step(STEP_LINE, STEP_OUT);
        for (int i = 0; i < 13; i++) s.step(STEP_LINE, STEP_INTO);
        for (int i = 0; i < 5; i++) s.step(STEP_LINE, STEP_OVER);
        return s.finish();
    }

    public static List<Object> localsAndCalls(Vm vm) throws Exception {
        Session s = new Session(vm, "steps");
        s.runTo("locals");
        for (LocalVariable local : s.thread.frame(0).visibleVariables())
            s.seen.add(local.name() + " " + local.genericSignature() + " "
                + Session.describe(s.local("steps", local.name())));
        for (MonitorInfo held : s.thread.ownedMonitorsAndFrames())
            s.seen.add(held.monitor().equals(s.get("DOOR")) + " " + held.stackDepth());
        s.setLocal("steps", "big", s.machine.mirrorOf(-7L));
        s.setLocal("steps", "half", s.machine.mirrorOf(2.25));
        s.setLocal("steps", "third", s.machine.mirrorOf(1.5f));
        s.setLocal("steps", "letter", s.machine.mirrorOf('z'));
        ObjectReference object = (ObjectReference) s.local("steps", "object");
        s.seen.add("" + object.invokeMethod(s.thread, s.type.methodsByName("describe").get(0),
            List.of(s.machine.mirrorOf("n=")), 0));
        s.seen.add(List.of(s.type.instances(0).equals(List.of(object)), s.machine.instanceCounts(List.of(s.type))[0],
            object.referringObjects(0).contains(object), s.type.sourceName(), s.thread.threadGroup().parent().name(),
            s.thread.threadGroup().threads().contains(s.thread), s.type.methods().toString(),
                s.type.fields().toString(),
            java.util.Arrays.hashCode(s.type.methodsByName("twice").get(0).bytecodes()), s.type.constantPool().length));
        return s.finish();
    }

    public static List<Object> watchesAndExceptions(Vm vm) throws Exception {
        Session s = new Session(vm, "steps");
        s.runTo("steps");
        MethodEntryRequest entries = s.requests.createMethodEntryRequest();
        MethodExitRequest exits = s.requests.createMethodExitRequest();
        ExceptionRequest exceptions = s.requests.createExceptionRequest(null, true, true);
        entries.addClassFilter(s.type);
        exits.addClassFilter(s.type);
        exceptions.addClassFilter(s.type);
        List<EventRequest> all = List.of(entries, exits, exceptions,
            s.requests.createAccessWatchpointRequest(s.type.fieldByName("count")),
            s.requests.createModificationWatchpointRequest(s.type.fieldByName("count")),
            s.requests.createModificationWatchpointRequest(s.type.fieldByName("friend")),
            s.requests.createModificationWatchpointRequest(s.type.fieldByName("total")));
        all.forEach(EventRequest::enable);
        while (!s.seen.toString().contains("total")) {
            for (Event event : s.next()) {
                String line = event.getClass().getSimpleName() + " "
                    + Session.describe(((LocatableEvent) event).location());
                if (event instanceof WatchpointEvent watch)
                    line += " " + watch.field() + " " + Session.describe(watch.object());
                if (event instanceof ModificationWatchpointEvent write)
                    line += " " + Session.describe(write.valueToBe());
                if (event instanceof MethodExitEvent exit) line += " " + exit.returnValue();
                if (event instanceof ExceptionEvent thrown) line += " " + Session.describe(thrown.catchLocation());
                s.seen.add(line);
            }
        }
        s.requests.deleteEventRequests(all);
        return s.finish();
    }

    /** The breakpoint lies in a method that is inlined twice over into a compiled loop. */
    public static List<Object> breakpointInCompiledCode(Vm vm) throws Exception {
        Session s = new Session(vm, "hot");
        s.warmUp();
        s.runTo("twice");
        int round = ((IntegerValue) s.local("middle", "round")).value();
        s.seen.add(List.of(((LongValue) s.local("middle", "wide")).value() - 3L * round,
            ((IntegerValue) s.local("inner", "unused")).value() - (round & 15),
                Session.describe(s.local("middle", "local"))));
        s.thread.frames(0, 4).forEach(frame -> s.seen.add(Session.describe(frame.location())));
        s.step(STEP_LINE, STEP_OUT);
        s.endLoop();
        return s.finish();
    }

    public static List<Object> localsOfCompiledFrame(Vm vm) throws Exception {
        Session s = new Session(vm, "hot");
        s.warmUp();
        s.seen.add(s.local("hot", "limit") + " " + s.local("hot", "word"));
        s.setLocal("hot", "limit", s.machine.mirrorOf(-3));
        s.setLocal("hot", "word", s.machine.mirrorOf("new"));
        s.seen.add(s.local("hot", "limit") + " " + s.local("hot", "word"));
        return s.finish();
    }

    public static List<Object> exceptionInCompiledCode(Vm vm) throws Exception {
        Session s = new Session(vm, "hotFailure");
        s.warmUp();
        for (int i = 0; i < 2; i++) {
            ExceptionEvent event = (ExceptionEvent) s.once(s.requests.createExceptionRequest(null, true, true))
                .eventIterator().next();
            s.seen.add(Session.describe(event.location()) + " " + Session.describe(event.catchLocation()) + " "
                + ((IntegerValue) s.local("middle", "round")).value() % 1000);
        }
        s.endLoop();
        return s.finish();
    }

    public static List<Object> hotSwap(Vm vm) throws Exception {
        Session s = new Session(vm, "swap");
        s.once(s.requests.createBreakpointRequest(s.type.methodsByName("version").get(0).location()));
        s.machine.redefineClasses(Map.of(s.type,
            Files.readAllBytes(Agents.compile(vm, "Debuggee", "second", Agents::secondVersion))));
        s.thread.frames(0, 2).forEach(frame -> s.seen.add(frame.location().method().isObsolete()));
        s.runTo("swapped");
        s.step(STEP_LINE, STEP_INTO);
        s.step(STEP_LINE, STEP_OVER);
        s.seen.set(s.seen.size() - 1, s.thread.frame(0).location().lineNumber()); // HotSpot has widened an ldc.
        s.seen.add("" + s.local("version", "text"));
        return s.finish();
    }

    public static List<Object> monitors(Vm vm) throws Exception {
        Session s = new Session(vm, "contend");
        MonitorContendedEnterRequest request = s.requests.createMonitorContendedEnterRequest();
        request.addClassFilter(s.type);
        s.once(request);
        ThreadReference other = s.thread;
        // The agent calls a thread running for as long as it is handling that thread's event.
        s.machine.resume();
        for (int i = 0; i < 3000 && other.status() != ThreadReference.THREAD_STATUS_MONITOR; i++) Thread.sleep(10);
        s.machine.suspend();
        s.endLoop();
        s.runTo("contended");
        ObjectReference door = (ObjectReference) s.get("DOOR");
        s.seen.addAll(List.of(other.name(), other.status(), door.equals(other.currentContendedMonitor()),
            door.owningThread().name(), door.entryCount()));
        s.once(s.requests.createMonitorWaitedRequest());
        s.seen.add(s.thread.name());
        return s.finish();
    }

    public static List<Object> stopping(Vm vm) throws Exception {
        Session s = new Session(vm, "work");
        s.runTo("work");
        ClassType error = (ClassType) s.machine.classesByName("java.lang.Error").get(0);
        ObjectReference reason = error.newInstance(s.thread,
            error.concreteMethodByName("<init>", "(Ljava/lang/String;)V"), List.of(s.machine.mirrorOf("enough")), 0);
        reason.disableCollection();
        s.warmUp();
        s.thread.stop(reason);
        return List.of(Check.find("Error: enough", s.finish().toString()));
    }

    public static List<Object> virtualThread(Vm vm) throws Exception {
        Session s = new Session(vm, "virtual");
        s.runTo("work");
        s.seen.add(s.local("work", "mark") + " " + s.machine.allThreads().contains(s.thread));
        s.step(STEP_LINE, STEP_OVER);
        s.warmUp();
        long before = ((LongValue) s.get("total")).value();
        Thread.sleep(100);
        s.seen.add(List.of(s.thread.isSuspended(), ((LongValue) s.get("total")).value() - before,
            "" + s.local("work", "mark")));
        s.endLoop();
        return s.finish();
    }

    /** The thread unmounts during a step, and is then read and written while its frames are frozen. */
    public static List<Object> unmountedThread(Vm vm) throws Exception {
        Session s = new Session(vm, "unmounted");
        s.runTo("naps");
        s.seen.add(s.thread.threadGroup().name() + " "
            + s.type.invokeMethod(s.thread, s.type.methodsByName("twice").get(0),
            List.of(s.machine.mirrorOf(21)), ClassType.INVOKE_SINGLE_THREADED));
        s.step(STEP_LINE, STEP_OVER);
        do s.warmUp();
        while (s.thread.status() == ThreadReference.THREAD_STATUS_RUNNING);
        List<StackFrame> own = s.thread.frames().stream()
            .filter(frame -> frame.location().method().name().equals("descend")).toList();
        StackFrame oldest = own.get(own.size() - 1);
        s.seen.add(own.size() + " " + oldest.getValue(oldest.visibleVariableByName("place")) + " "
            + s.thread.isSuspended());
        s.endLoop();
        s.step(STEP_LINE, STEP_OUT);
        // HotSpot 21 overshoots by one frame when it steps out of a sleep.
        s.seen.set(s.seen.size() - 1, s.thread.frame(0).location().method().name());
        s.setLocal("descend", "depth", s.machine.mirrorOf(5));
        s.step(STEP_LINE, STEP_OUT);
        return s.finish();
    }

    public static void writeToFrozenFrame(Vm vm) throws Exception {
        Session s = new Session(vm, "unmounted");
        s.runTo("naps");
        do s.warmUp();
        while (s.thread.status() == ThreadReference.THREAD_STATUS_RUNNING);
        StackFrame caller = s.thread.frames().stream()
            .filter(frame -> frame.location().method().name().equals("descend")).toList().get(90);
        caller.setValue(caller.visibleVariableByName("place"), s.machine.mirrorOf("x".repeat(1008)));
        s.endLoop();
        Check.equal(List.of("1792\n", 0), s.finish(), "the sum of the lengths, and the status");
    }

    public static List<Object> unloading(Vm vm) throws Exception {
        Session s = new Session(vm, "unload");
        ClassUnloadRequest request = s.requests.createClassUnloadRequest();
        request.addClassFilter("Shop");
        request.setSuspendPolicy(EventRequest.SUSPEND_NONE);
        request.enable();
        s.machine.resume();
        s.seen.add(((ClassUnloadEvent) s.machine.eventQueue().remove(Vm.PATIENCE.toMillis()).eventIterator().next())
            .className());
        s.endLoop();
        return s.finish();
    }

    public static void vanishingDebugger(Vm vm) throws Exception {
        Vm.Running target = vm.start(Session.AGENT + ",suspend=n", "Service");
        int port = Integer.parseInt(Check.find("address: (\\d+)", target.line()));
        Check.equal("ready", target.line(), "the first line");
        try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), port)) {
            byte[] handshake = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
            socket.getOutputStream().write(handshake);
            // The command that suspends the VM, and then half of another.
            socket.getOutputStream().write(ByteBuffer.allocate(15).putInt(11).putInt(1).put(new byte[] {0, 1, 8})
                .putInt(99).array());
            socket.getInputStream().readNBytes(handshake.length + 11);
        }
        target.tell("greet");
        Check.find("^hello$", target.finish());
    }

    public static List<Object> jdb(Vm vm) throws Exception {
        Vm.Running target = vm.start(Session.AGENT, "Debuggee", "steps");
        String port = Check.find("address: (\\d+)", target.line());
        Vm.Running jdb = vm.spawn(List.of(Vm.tool("jdb").toString(), "-attach", "127.0.0.1:" + port));
        await(jdb, "VM Started");
        jdb.tell("stop in Debuggee.twice\nrun");
        String hit = await(jdb, "Debuggee.twice\\(\\), line=\\d+");
        jdb.tell("print number + 40");
        String sum = await(jdb, "number \\+ 40 = \\d+");
        jdb.tell("clear Debuggee.twice\ncont");
        return List.of(hit, sum, target.finish());
    }

    private static String await(Vm.Running client, String pattern) throws Exception {
        for (String line; (line = client.line()) != null;) {
            if (line.matches(".*" + pattern + ".*")) return Check.find(pattern, line);
        }
        throw new AssertionError("no line has " + pattern);
    }

    /** jshell runs on gari, and debugs a second gari that runs the snippets. */
    public static void jshell(Vm vm) throws Exception {
        Files.writeString(vm.folder.resolve("script.jsh"), """
            int f() { return 1; }
            int g() { return f() + 40; }
            int f() { return 2; }
            System.out.println(g() + " on " + System.getProperty("java.vm.name"))
            /exit
            """);
        Check.find("^42 on gari$", vm.start("-Xmx512m", "-Djava.util.prefs.userRoot=" + vm.folder, "-m",
            "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", "--execution",
            "jdi:hostname(127.0.0.1),timeout(60000)", "script.jsh").finish());
    }
}
