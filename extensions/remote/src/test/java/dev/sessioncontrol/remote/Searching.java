package dev.sessioncontrol.remote;

import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SessionControl;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Controls that can do nothing but a scripted search. */
final class Searching {
  private Searching() {}

  static SessionControl by(Callable<SearchPage> search) {
    return (SessionControl)
        Proxy.newProxyInstance(
            Searching.class.getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) -> method.getName().equals("search") ? search.call() : null);
  }

  /** Its search interrupts the thread that made it, and goes on until it is interrupted itself. */
  static SessionControl untilInterrupted(CountDownLatch ended) {
    Thread caller = Thread.currentThread();
    return by(
        () -> {
          try {
            caller.interrupt();
            return new CompletableFuture<SearchPage>().get();
          } finally {
            ended.countDown();
          }
        });
  }
}
