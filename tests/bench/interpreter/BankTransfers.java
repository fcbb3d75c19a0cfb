// Exercises throw, catch, finally and uncontended synchronized: transfers of which some are refused.
@SuppressWarnings("serial") public class BankTransfers {
    private static final int TRANSFERS = 2_600_000;
    private static final int ACCOUNTS = 64;

    static final class InsufficientFunds extends Exception {
        final long shortfall;

        InsufficientFunds(long shortfall) {
            super("insufficient funds");
            this.shortfall = shortfall;
        }
    }

    static final class Account {
        private long balance = 5_000;

        synchronized void deposit(long amount) {
            balance += amount;
        }

        synchronized void withdraw(long amount) throws InsufficientFunds {
            if (amount > balance) {
                throw new InsufficientFunds(amount - balance);
            }
            balance -= amount;
        }

        synchronized long balance() {
            return balance;
        }
    }

    static final class Bank {
        final Account[] accounts = new Account[ACCOUNTS];
        long attempts;

        Bank() {
            for (int i = 0; i < accounts.length; i++) {
                accounts[i] = new Account();
            }
        }

        void transfer(int from, int to, long amount) throws InsufficientFunds {
            try {
                if (from == to) {
                    throw new IllegalArgumentException("same account");
                }
                synchronized (accounts[Math.min(from, to)]) {
                    synchronized (accounts[Math.max(from, to)]) {
                        accounts[from].withdraw(amount);
                        accounts[to].deposit(amount);
                    }
                }
            } finally {
                attempts++;
            }
        }
    }

    public static void main(String[] args) {
        Bank bank = new Bank();
        long shortfall = 0;
        long invalid = 0;
        long state = 42;
        for (int i = 0; i < TRANSFERS; i++) {
            state = state * 6_364_136_223_846_793_005L + 1_442_695_040_888_963_407L;
            int from = (int) (state >>> 56) % ACCOUNTS;
            // Now and then the target does not exist, and the array access throws.
            int to = (int) (state >>> 40 & 0xFFFF) % (ACCOUNTS + 1);
            try {
                bank.transfer(from, to, state >>> 28 & 0x3FF);
            } catch (InsufficientFunds e) {
                shortfall += e.shortfall;
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                invalid++;
            }
        }
        long balances = 0;
        for (Account account : bank.accounts) {
            balances = balances * 31 + account.balance();
        }
        System.out.println(bank.attempts);
        System.out.println(shortfall);
        System.out.println(invalid);
        System.out.println(balances);
    }
}
