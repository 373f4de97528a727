package dev.sessioncontrol.hermes.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One profile of Hermes, which is a whole home. The sticky {@code active_profile} plays no part in
 * finding it, so that a reference means the same conversation tomorrow.
 *
 * @param profile what references into it carry; none for the home that was given
 */
record HermesHome(HarnessContext context, Path folder, @Nullable String profile)
    implements LocalHome {
  static final String VARIABLE = "HERMES_HOME";

  /** Hermes's name for the root home. There is no {@code profiles/default}. */
  static final String DEFAULT = "default";

  private static final String DATABASE = "state.db";
  private static final String PROFILES = "profiles";
  private static final Pattern PROFILE =
      Pattern.compile("(?!(?:hermes|test|tmp|root|sudo)$)[a-z0-9][a-z0-9_-]{0,63}");

  /** Finds a profile's home, with no I/O. A configured home may be given as its database. */
  static Optional<HermesHome> locate(
      HarnessContext context, Optional<Path> configured, Optional<String> profile) {
    return configured
        .map(given -> given.endsWith(DATABASE) ? given.toAbsolutePath().getParent() : given)
        .or(() -> context.pathVariable(VARIABLE))
        .or(() -> platformHome(context))
        .map(folder -> new HermesHome(context, folder.toAbsolutePath(), null))
        .map(given -> profile.map(given::named).orElse(given));
  }

  /** Returns where Hermes lives when nothing says otherwise. */
  static Optional<Path> platformHome(HarnessContext context) {
    if (!Platform.isWindows()) {
      return context.userHome().map(home -> home.resolve(".hermes"));
    }
    return context
        .pathVariable("LOCALAPPDATA")
        .or(() -> context.userHome().map(home -> home.resolve("AppData").resolve("Local")))
        .map(local -> local.resolve("hermes"));
  }

  /** Returns a name as Hermes spells it. Hermes would ignore a malformed one after its flag. */
  static String checkedProfile(String name) {
    if (!isProfileName(fold(name))) {
      throw Checks.badArgument(
          "profile "
              + Text.quoted(name)
              + " is not a name that Hermes allows. `hermes profile list` shows the profiles.");
    }
    return fold(name);
  }

  private static boolean isProfileName(String name) {
    return PROFILE.matcher(name).matches();
  }

  /** Returns the homes that a query covers. A home that is itself a profile stands alone. */
  List<HermesHome> listed(Optional<String> wanted) {
    if (wanted.isPresent()) {
      // A query over several harnesses may name a profile that only another one could have.
      return wanted.filter(name -> isProfileName(fold(name))).map(this::named).stream().toList();
    }
    if (isUnderProfiles()) {
      return List.of(this);
    }
    Stream<HermesHome> named =
        StoreFiles.folderNames(folder.resolve(PROFILES))
            .filter(name -> isProfileName(name) && !name.equals(DEFAULT))
            .map(this::named);
    return Stream.concat(Stream.of(this), named).toList();
  }

  /** Returns what Hermes calls this home. */
  String name() {
    return isUnderProfiles() ? StoreFiles.name(folder) : DEFAULT;
  }

  /** Returns the home that holds the profiles. */
  private Path root() {
    return isUnderProfiles()
        ? requireNonNull(requireNonNull(folder.getParent()).getParent())
        : folder;
  }

  boolean isUnderProfiles() {
    Path parent = folder.getParent();
    return parent != null && parent.endsWith(PROFILES);
  }

  /**
   * Returns whether the profile flag, which beats the sticky profile, leads Hermes here. For a home
   * anywhere inside the platform's own, Hermes looks the name up in the platform's.
   */
  boolean isReachedByFlag() {
    Path root = Folders.real(root());
    boolean nested =
        platformHome(context)
            .map(Folders::real)
            .filter(platform -> root.startsWith(platform) && !root.equals(platform))
            .isPresent();
    return !nested
        && !new HermesHome(context, root(), null).isUnderProfiles()
        && isProfileName(name())
        && isUnderProfiles() != name().equals(DEFAULT);
  }

  @Override
  public Path store() {
    return folder.resolve(DATABASE);
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.database(store()), Place.databases(root(), PROFILES + "/*/" + DATABASE));
  }

  @Override
  public String location() {
    return lockKey();
  }

  @Override
  public HomeEnvironment environment() {
    boolean byFlag = isReachedByFlag();
    Map<String, String> pinned = Map.of(VARIABLE, (byFlag ? root() : folder).toString());
    Map<String, String> variables = new HashMap<>(context.environment());
    variables.putAll(pinned);
    Optional<Path> usualRoot =
        locate(context, Optional.empty(), Optional.empty()).map(HermesHome::root);
    return new HomeEnvironment(
        variables,
        byFlag && usualRoot.equals(Optional.of(root())) ? Map.of() : pinned,
        // The variable and a reference's profile lead to a conversation, as they did here.
        profile == null ? Map.of(VARIABLE, folder.toString()) : pinned);
  }

  /** Opening the database refuses one that is damaged, or of a later generation. */
  @Override
  public void checkGeneration(Deadline deadline) {
    new DatabaseStore(this, deadline).close();
  }

  private HermesHome named(String given) {
    String name = fold(given);
    return new HermesHome(
        context, name.equals(DEFAULT) ? root() : root().resolve(PROFILES).resolve(name), given);
  }

  private static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }
}
