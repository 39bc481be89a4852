package samples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.mockito.Mockito;

class Mocked {
    @Test
    void chargesWhatTheBankApproves() throws InterruptedException, ClassNotFoundException {
        // As Mockito's subclass mocks do. It pokes a JDK object at an offset that it learns from a look-alike class.
        Class.forName("net.bytebuddy.dynamic.loading.ClassInjector$UsingUnsafe");
        Till.Bank bank = Mockito.mock(Till.Bank.class);
        Mockito.when(bank.approves(250)).thenReturn(true);
        Till till = new Till(bank);
        for (int sale = 0; sale < 200; sale++) {
            assertEquals("paid", till.charge(250));
            Thread.sleep(15);
        }
        Mockito.verify(bank, Mockito.times(200)).approves(250);
    }
}
