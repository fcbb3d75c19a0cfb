import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.Location;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMStartEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A debugger's connection to Debuggee, through JDI. Between its methods, the program is suspended. */
final class Session {
    static final String AGENT = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0";

    final Vm.Running target;
    final VirtualMachine machine;
    final EventRequestManager requests;
    final ClassType type;
    final List<Object> seen = new ArrayList<>();
    ThreadReference thread;

    Session(Vm vm, String scenario) throws Exception {
        target = vm.start("-Xbatch", AGENT, "Debuggee", scenario);
        machine = connect(Check.find("address: (\\d+)", target.line()));
        requests = machine.eventRequestManager();
        Check.that(machine.eventQueue().remove().eventIterator().next() instanceof VMStartEvent, "the VM's start");
        ClassPrepareRequest request = requests.createClassPrepareRequest();
        request.addClassFilter("Debuggee");
        ClassPrepareEvent prepared = (ClassPrepareEvent) once(request).eventIterator().next();
        type = (ClassType) prepared.referenceType();
        thread = prepared.thread();
    }

    static VirtualMachine connect(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(each -> each.transport().name().equals("dt_socket")).findFirst().orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    EventSet next() throws InterruptedException {
        machine.resume();
        EventSet events = machine.eventQueue().remove(Vm.PATIENCE.toMillis());
        Check.that(events != null, "an event");
        for (Event event : events) {
            if (event instanceof LocatableEvent located) thread = located.thread();
        }
        return events;
    }

    EventSet once(EventRequest request) throws InterruptedException {
        request.enable();
        EventSet events = next();
        requests.deleteEventRequest(request);
        return events;
    }

    Location line(String comment) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("tests/clients/targets/Debuggee.java"));
        int number = 1;
        while (!lines.get(number - 1).endsWith("// " + comment)) number++;
        return type.locationsOfLine(number).get(0);
    }

    void runTo(String comment) throws Exception {
        once(requests.createBreakpointRequest(line(comment)));
    }

    void step(int size, int depth) throws Exception {
        StepRequest request = requests.createStepRequest(thread, size, depth);
        for (String pattern : List.of("java.*", "jdk.*", "sun.*")) request.addClassExclusionFilter(pattern);
        once(request);
        seen.add(describe(thread.frame(0).location()));
    }

    Value get(String field) {
        return type.getValue(type.fieldByName(field));
    }

    /** Lets the program run until it says that it has warmed up, and suspends it wherever it is then. */
    void warmUp() throws Exception {
        machine.resume();
        Check.eventually("a hot loop", () -> get("isHot").toString().equals("true"));
        machine.suspend();
    }

    void endLoop() throws Exception {
        type.setValue(type.fieldByName("goesOn"), machine.mirrorOf(false));
    }

    StackFrame frameOf(String method) throws Exception {
        return thread.frames().stream().filter(frame -> frame.location().method().name().equals(method)).findFirst()
            .orElseThrow();
    }

    Value local(String method, String name) throws Exception {
        return frameOf(method).getValue(frameOf(method).visibleVariableByName(name));
    }

    void setLocal(String method, String name, Value value) throws Exception {
        frameOf(method).setValue(frameOf(method).visibleVariableByName(name), value);
    }

    static String describe(Location location) {
        return location == null ? "nowhere" : location.method().name() + ":" + location.lineNumber() + "@"
            + location.codeIndex();
    }

    static String describe(Value value) {
        return value instanceof ObjectReference object && !(value instanceof StringReference)
            ? object.type().name() : "" + value;
    }

    /** Lets the program end, and adds its output and its status. */
    List<Object> finish() throws Exception {
        requests.deleteAllBreakpoints();
        machine.resume();
        seen.add(target.finish());
        seen.add(target.process.exitValue());
        return seen;
    }
}
