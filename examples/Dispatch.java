/** One call that reaches several methods. See docs/lessons/16-dispatch.md. */
public class Dispatch {
    interface Swimmer {
        String swim();
    }

    static class Animal {
        String eat() { return "eats"; }

        String speak() { return "is silent"; }
    }

    static class Duck extends Animal implements Swimmer {
        @Override
        String speak() { return "quacks"; }

        @Override
        public String swim() { return "paddles"; }
    }

    static class Submarine implements Swimmer {
        @Override
        public String swim() { return "dives"; }
    }

    static String ask(Animal animal) {
        return animal.speak();
    }

    static String launch(Swimmer swimmer) {
        return swimmer.swim();
    }

    public static void main(String[] args) {
        System.out.println(ask(new Duck()) + ", " + ask(new Animal()));
        System.out.println(launch(new Duck()) + ", " + launch(new Submarine()));
    }
}
