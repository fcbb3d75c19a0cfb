import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

// Math's special cases and exact results are StrictMath's. Elsewhere both are within one ulp of the true value.
public class MathAgainstStrictMath {
    static final List<Double> values = new ArrayList<>();

    static boolean agree(double fast, double strict, int ulps) {
        if (Double.compare(fast, strict) == 0) return true;
        return Double.isFinite(strict) && strict != 0 && Math.abs(fast - strict) <= ulps * Math.ulp(strict) && ulps > 0;
    }

    static void unary(String name, DoubleUnaryOperator fast, DoubleUnaryOperator strict, int ulps) {
        System.out.println(name + " differs at "
            + values.stream().filter(x -> !agree(fast.applyAsDouble(x), strict.applyAsDouble(x), ulps)).limit(3).toList());
    }

    static void binary(String name, List<Double> values, DoubleBinaryOperator fast, DoubleBinaryOperator strict, int ulps) {
        List<String> wrong = new ArrayList<>();
        for (double x : values) {
            for (double y : values) if (!agree(fast.applyAsDouble(x, y), strict.applyAsDouble(x, y), ulps)) wrong.add(x + " " + y);
        }
        System.out.println(name + " differs at " + wrong);
    }

    public static void main(String[] args) {
        for (double x : new double[] {0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.49999999999999994, 0.5, 1, 1.5, 2, 2.5, 3,
                 709.8, 745.2, 1075, 1e15 + 0.5, 0x1p53 - 1, 0x1p63, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN})
            values.addAll(List.of(x, -x));
        binary("pow", values, Math::pow, StrictMath::pow, 1);
        binary("min", values, Math::min, (x, y) -> x != x || y != y ? Double.NaN : Double.compare(x, y) < 0 ? x : y, 0);
        binary("max", values, Math::max, (x, y) -> x != x || y != y ? Double.NaN : Double.compare(x, y) > 0 ? x : y, 0);

        Random random = new Random(1);
        BigDecimal rightAngle = new BigDecimal("1.57079632679489661923132169163975144209858469968755");
        for (int i = 0; i < 2000; i++) {
            values.add(Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 20));
            values.add(rightAngle.multiply(new BigDecimal(random.nextLong() >> random.nextInt(64))).doubleValue());
        }
        values.add(Math.scalb(6381956970095103.0, 797)); // The double that lies nearest to a multiple of a right angle.
        unary("sin", Math::sin, StrictMath::sin, 2);
        unary("cos", Math::cos, StrictMath::cos, 2);
        unary("tan", Math::tan, StrictMath::tan, 2);
        unary("exp", Math::exp, StrictMath::exp, 2);
        unary("log", Math::log, StrictMath::log, 2);
        unary("floor", Math::floor, StrictMath::floor, 0);
        unary("ceil", Math::ceil, StrictMath::ceil, 0);
        unary("rint", Math::rint, StrictMath::rint, 0);
        unary("abs", Math::abs, x -> x <= 0 ? 0 - x : x, 0);
        unary("first power", x -> Math.pow(x, 1), x -> x, 0);
        unary("square", x -> Math.pow(x, 2), x -> x * x, 0);
        unary("root", x -> Math.pow(x, 0.5), x -> StrictMath.pow(x, 0.5), 0);
        unary("fma", x -> Math.fma(x, x, -1), x -> Math.abs(x) > 1e-100 && Math.abs(x) < 1e100
            ? new BigDecimal(x).pow(2).subtract(BigDecimal.ONE).doubleValue() : x * x - 1, 0);

        int inexact = 0;
        for (int base = -200; base <= 200; base++) {
            for (int exponent = 0; exponent < 60; exponent++) {
                BigInteger power = BigInteger.valueOf(base).pow(exponent);
                if (power.bitLength() - power.getLowestSetBit() <= 53 && Math.pow(base, exponent) != power.doubleValue()) inexact++;
            }
        }
        System.out.println("inexact powers of integers: " + inexact);
    }
}
