package dev.sessioncontrol.core.internal;

import java.util.Iterator;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Finds the providers of a service: through a class loader, and under OSGi in the other bundles.
 */
public final class Services {
  /** A service loader that cannot read its list of providers may fail for ever. */
  private static final int MOST_BROKEN = 32;

  private Services() {}

  /**
   * Returns the providers, each made when it is asked for. As with a {@link ServiceLoader}, asking
   * for one that cannot be loaded throws, and the next can still be asked for.
   */
  public static <T> Iterator<T> load(Class<T> service, ClassLoader loader) {
    Iterator<T> seen = ServiceLoader.load(service, loader).iterator();
    return isOfABundle(loader) ? chain(seen, Bundles.providers(service, loader)) : seen;
  }

  /**
   * Goes through the providers, past those that cannot be loaded.
   *
   * @param take is given each one that loads, and returns whether to go on
   * @param broken is given what loading one, or taking it, has thrown
   * @return the one at which {@code take} stopped, if it did
   */
  static <T> Optional<T> visit(
      Iterator<T> providers, Predicate<T> take, Consumer<Throwable> broken) {
    int faults = 0;
    while (faults < MOST_BROKEN) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        T provider = providers.next();
        if (!take.test(provider)) {
          return Optional.of(provider);
        }
      } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
        faults++;
        broken.accept(e);
      }
    }
    return Optional.empty();
  }

  /** Returns the elements of both. It is no stream, since that could not go on after one throws. */
  public static <T> Iterator<T> chain(Iterator<T> first, Iterator<T> then) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return first.hasNext() || then.hasNext();
      }

      @Override
      public T next() {
        return first.hasNext() ? first.next() : then.next();
      }
    };
  }

  /** Asks by name, since outside OSGi its classes are absent. */
  private static boolean isOfABundle(ClassLoader loader) {
    try {
      return Class.forName(
              "org.osgi.framework.BundleReference", false, Services.class.getClassLoader())
          .isInstance(loader);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
