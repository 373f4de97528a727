package dev.sessioncontrol.it.hosted;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Starts the OSGi framework that is on the class path, runs a bundle in it, and unloads it. No
 * bundle is started or resolved beforehand, which is the hardest case for finding adapters.
 */
public final class OsgiHost {
  private static final int MOST_COLLECTIONS = 50;

  private OsgiHost() {}

  /** Takes the framework's own folder, the plugin's class, its jar, and then the other jars. */
  public static void main(String[] args) throws Exception {
    Framework framework =
        ServiceLoader.load(FrameworkFactory.class)
            .findFirst()
            .orElseThrow()
            .newFramework(Map.of(Constants.FRAMEWORK_STORAGE, args[0]));
    framework.start();
    try {
      List<Bundle> bundles = new ArrayList<>();
      for (String jar : List.of(args).subList(2, args.length)) {
        bundles.add(framework.getBundleContext().installBundle(Path.of(jar).toUri().toString()));
      }
      bundles
          .get(0)
          .loadClass(args[1])
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);

      FrameworkWiring wiring = framework.adapt(FrameworkWiring.class);
      System.out.println("all resolve: " + wiring.resolveBundles(bundles));
      List<WeakReference<ClassLoader>> loaders = loadersOfOurs(bundles);
      unload(wiring, bundles);
      bundles.clear();
      System.out.println("unloaded: " + areCollected(loaders));
    } finally {
      framework.stop();
      framework.waitForStop(0);
    }
  }

  private static List<WeakReference<ClassLoader>> loadersOfOurs(List<Bundle> bundles) {
    return bundles.stream()
        .filter(bundle -> bundle.getSymbolicName().startsWith("dev.sessioncontrol"))
        .flatMap(bundle -> Stream.ofNullable(bundle.adapt(BundleWiring.class)))
        .map(wiring -> new WeakReference<>(wiring.getClassLoader()))
        .toList();
  }

  /** Leaves the other libraries installed, as an IDE does, whose plugins share them. */
  private static void unload(FrameworkWiring wiring, List<Bundle> bundles) throws Exception {
    for (Bundle bundle : bundles) {
      if (bundle.getSymbolicName().startsWith("dev.sessioncontrol")) {
        bundle.uninstall();
      }
    }
    CountDownLatch refreshed = new CountDownLatch(1);
    wiring.refreshBundles(null, event -> refreshed.countDown());
    refreshed.await();
  }

  private static boolean areCollected(List<WeakReference<ClassLoader>> loaders)
      throws InterruptedException {
    // Java 17 holds on to the last record whose methods it linked, so this links one of the host's.
    record Own(String text) {}
    Set<Own> linked = new HashSet<>(List.of(new Own("a"), new Own("a")));
    Objects.requireNonNull(linked.toString());

    for (int i = 0; i < MOST_COLLECTIONS; i++) {
      System.gc();
      if (loaders.stream().allMatch(loader -> loader.get() == null)) {
        return !loaders.isEmpty();
      }
      Thread.sleep(100);
    }
    return false;
  }
}
