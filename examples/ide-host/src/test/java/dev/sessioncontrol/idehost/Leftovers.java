package dev.sessioncontrol.idehost;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.runtime.ObjectMethods;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells what this JVM has now that it did not have when this was made. */
final class Leftovers {
  /** The JDK starts and ends these as it likes. */
  private static final Pattern OF_THE_JDK =
      Pattern.compile("process reaper.*|AWT-.*|TimerQueue|Java2D Disposer");

  private final Set<Thread> threads = Thread.getAllStackTraces().keySet();

  static void assertCollected(WeakReference<ClassLoader> loader) throws Exception {
    displaceLastRecord();
    Screen.eventually(
        () -> {
          System.gc();
          return assertThat(loader.get() == null).as("the plugin's loader is collected").isTrue();
        });
  }

  /** Java 17 holds on to the last record whose methods it linked, whoever's class that is. */
  private static void displaceLastRecord() {
    record Own(String text) {}
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      MethodHandle text =
          lookup.findVirtual(Own.class, "text", MethodType.methodType(String.class));
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(lookup, method, MethodHandle.class, Own.class, "text", text);
      }
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  static long openFiles() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  static List<ProcessHandle> children() {
    return ProcessHandle.current().descendants().toList();
  }

  List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !threads.contains(thread))
        .map(Thread::getName)
        .filter(OF_THE_JDK.asMatchPredicate().negate())
        .toList();
  }
}
