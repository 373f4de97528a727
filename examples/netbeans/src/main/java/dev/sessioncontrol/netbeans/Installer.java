package dev.sessioncontrol.netbeans;

import dev.sessioncontrol.idehost.ToolWindow;
import dev.sessioncontrol.idehost.plugin.SessionsPlugin;
import java.awt.EventQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openide.modules.ModuleInstall;

/**
 * Starts the plugin when the module is enabled, and ends it when it is disabled or NetBeans exits.
 */
public final class Installer extends ModuleInstall {
  private static final long serialVersionUID = 1;

  /** NetBeans loads a module's classes anew each time that it enables it, and so this too. */
  private static final CompletableFuture<ToolWindow> STARTED = new CompletableFuture<>();

  /** NetBeans may reopen the window before it has called {@link #restored}. */
  static void whenStarted(Consumer<ToolWindow> onEventThread) {
    var unused =
        STARTED.thenAccept(plugin -> EventQueue.invokeLater(() -> onEventThread.accept(plugin)));
  }

  /** This reads no store and starts no thread, so it does not slow the IDE's start. */
  @Override
  public void restored() {
    ToolWindow plugin = new SessionsPlugin();
    plugin.start(System.getenv());
    STARTED.complete(plugin);
  }

  @Override
  public void uninstalled() {
    awaitOnEventThread(SessionsTopComponent::discard);
    close();
    // The last answers may still be queued, and no class of the module loads once this returns.
    awaitOnEventThread(() -> {});
  }

  @Override
  public void close() {
    if (STARTED.isDone()) {
      STARTED.join().dispose();
    }
  }

  /** The wait has an end, since the event thread may want the module system's lock, held here. */
  private static void awaitOnEventThread(Runnable work) {
    if (EventQueue.isDispatchThread()) {
      work.run();
      return;
    }
    CountDownLatch done = new CountDownLatch(1);
    EventQueue.invokeLater(work);
    EventQueue.invokeLater(done::countDown);
    try {
      var unused = done.await(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
