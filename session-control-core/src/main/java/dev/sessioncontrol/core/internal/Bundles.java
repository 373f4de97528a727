package dev.sessioncontrol.core.internal;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleReference;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Finds the providers of a service in OSGi, where no bundle sees another's service files. This is
 * the only class that links to the framework.
 */
final class Bundles {
  private Bundles() {}

  /** Returns the providers in all installed bundles, but for those that the loader finds itself. */
  static <T> Iterator<T> providers(Class<T> service, ClassLoader loader) {
    Bundle searched = ((BundleReference) loader).getBundle();
    String file = "META-INF/services/" + service.getName();
    Iterator<T> all = Collections.emptyIterator();
    for (Bundle bundle : installed()) {
      if (!bundle.equals(searched) && bundle.getEntry(file) != null) {
        all = Services.chain(all, providersIn(bundle, service));
      }
    }
    return all;
  }

  /**
   * Only a started bundle has a context, and ours need not be. So this asks the framework's own.
   */
  private static List<Bundle> installed() {
    return Stream.ofNullable(FrameworkUtil.getBundle(Bundles.class))
        .map(own -> own.adapt(BundleWiring.class))
        .flatMap(wiring -> wiring.getRequiredWires(null).stream())
        .map(wire -> wire.getProvider().getBundle())
        .filter(bundle -> bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID)
        .map(Bundle::getBundleContext)
        .findFirst()
        .map(context -> List.of(context.getBundles()))
        .orElse(List.of());
  }

  private static <T> Iterator<T> providersIn(Bundle bundle, Class<T> service) {
    try {
      // This resolves the bundle. One that has another copy of the library serves that copy.
      return bundle.loadClass(service.getName()) == service
          ? ServiceLoader.load(service, bundle.adapt(BundleWiring.class).getClassLoader())
              .iterator()
          : Collections.emptyIterator();
    } catch (ClassNotFoundException | IllegalStateException e) {
      return failing(
          new ServiceConfigurationError(
              "the bundle " + bundle.getSymbolicName() + " does not resolve", e));
    }
  }

  /** Returns an iterator that throws once, so that the caller can report the missing provider. */
  private static <T> Iterator<T> failing(ServiceConfigurationError error) {
    return new Iterator<>() {
      private boolean hasThrown;

      @Override
      public boolean hasNext() {
        return !hasThrown;
      }

      @Override
      public T next() {
        hasThrown = true;
        throw error;
      }
    };
  }
}
