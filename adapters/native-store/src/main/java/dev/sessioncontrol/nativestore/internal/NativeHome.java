package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where one native store is, and what leads supercode to it. */
public record NativeHome(Path store, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "SUPERCODE_HOME";
  private static final String XDG_VARIABLE = "XDG_CONFIG_HOME";

  /** Returns the home that is read, or throws {@code BAD_ARGUMENT} if none is known. */
  public static NativeHome require(HarnessContext context) {
    StoreAddress address = StoreAddress.of(context, Optional.empty());
    return locate(context, address.localHome()).orElseThrow(() -> address.unknown(VARIABLE));
  }

  static Optional<NativeHome> locate(HarnessContext context, Optional<Path> configured) {
    return configured.or(() -> usualStore(context)).map(store -> at(store, context));
  }

  Layout layout() {
    return new Layout(store);
  }

  @Override
  public WatchedStore watched() {
    Path archived = layout().folder(Trace.Place.ARCHIVED);
    return WatchedStore.of(
            Place.conversations(store, "*", Layout.META),
            Place.conversations(store, "*", Layout.TRANSCRIPT),
            Place.conversations(archived, "*", Layout.META),
            Place.conversations(archived, "*", Layout.TRANSCRIPT))
        .listingOnly((ref, deadline) -> layout().hasMeta(ref.id()));
  }

  private static Optional<Path> usualStore(HarnessContext context) {
    Optional<Path> userHome = new Environment(context.environment()).shellHome();
    return context
        .pathVariable(VARIABLE)
        .or(
            () ->
                context
                    .pathVariable(XDG_VARIABLE)
                    .or(() -> userHome.map(home -> home.resolve(".config")))
                    .map(config -> config.resolve("supercode")))
        .map(home -> home.resolve("sessions"));
  }

  /** No variable can lead supercode to a store whose folder is not named "sessions". */
  private static NativeHome at(Path store, HarnessContext context) {
    Path home = store.endsWith("sessions") ? store.getParent() : null;
    Map<String, String> pinned = home == null ? Map.of() : Map.of(VARIABLE, home.toString());
    return new NativeHome(
        store, HomeEnvironment.pin(context, pinned, context.home().isEmpty(), XDG_VARIABLE));
  }
}
