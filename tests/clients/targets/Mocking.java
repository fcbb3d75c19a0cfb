import java.util.StringJoiner;
import org.mockito.Mockito;

/**
 * Only the inline mock maker can mock final classes. It attaches its agent to its own VM. Debian's version cannot mock
 * the members of a nest.
 */
public class Mocking {
    public static void main(String[] args) {
        Till real = new Till();
        for (int i = 0; i < 1_000_000; i++) real.total(i);
        Till mock = Mockito.mock(Till.class), spy = Mockito.spy(real);
        Mockito.when(mock.total(2)).thenReturn(99);
        Mockito.doReturn(-1).when(spy).total(3);
        System.out.println(mock.total(2) + " " + mock.total(3) + " " + spy.total(2) + " " + spy.total(3) + " "
            + real.total(3));
        Mockito.verify(mock).total(3);
        StringJoiner joiner = Mockito.mock(StringJoiner.class);
        Mockito.when(joiner.length()).thenReturn(42);
        System.out.println(joiner.length() + " " + new StringJoiner("").length());
    }
}
