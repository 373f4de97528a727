package dev.sessioncontrol.core;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.core.internal.Backups;
import dev.sessioncontrol.core.internal.DefaultSessionControl;
import dev.sessioncontrol.core.internal.Services;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Creates a {@link SessionControl} for the harnesses of this machine.
 *
 * <pre>{@code
 * try (SessionControl control = LocalSessionControl.create()) {
 *   SessionPage page = control.list(SessionQuery.builder().limit(20).build());
 *   System.out.println(control.archive(page.sessions().get(0).ref()).proof());
 * }
 * }</pre>
 */
public final class LocalSessionControl {
  private LocalSessionControl() {}

  /**
   * Returns a control with the process's environment and every adapter that is at hand: on the
   * class path, on the module path, or installed as an OSGi bundle.
   */
  public static SessionControl create() {
    return builder().build();
  }

  /**
   * Starts a control with the defaults: this process's environment, and the adapters that {@link
   * #create} finds.
   */
  public static Builder builder() {
    return new Builder();
  }

  /** Holds the settings of a control. Building one reads no store and starts nothing. */
  public static final class Builder {
    private final Map<HarnessId, HarnessContext.Builder> settings = new HashMap<>();
    private final List<HarnessAdapter> added = new ArrayList<>();
    private @Nullable Map<String, String> environment;
    private @Nullable List<HarnessAdapter> adapters;
    private ClassLoader classLoader = LocalSessionControl.class.getClassLoader();
    private Duration timeout = Duration.ofSeconds(30);
    private boolean privateServers = true;
    private @Nullable Path backupFolder;
    private @Nullable Path cacheFolder;

    private Builder() {}

    /**
     * Replaces the process's environment. The one map both locates stores and is given to child
     * processes. An IDE should pass that of the user's shell.
     */
    public Builder environment(Map<String, String> environment) {
      this.environment = Map.copyOf(environment);
      return this;
    }

    /** Sets where a harness keeps its conversations, whatever the environment says. */
    public Builder home(HarnessId harness, Path home) {
      settingsOf(harness).home(home.toAbsolutePath());
      return this;
    }

    /**
     * Sets a harness's program. The default is the environment's {@code
     * SESSION_CONTROL_<HARNESS>_BIN}, else the first on its {@code PATH}.
     */
    public Builder program(HarnessId harness, Path program) {
      settingsOf(harness).program(program.toAbsolutePath());
      return this;
    }

    /**
     * Sets a harness's running server, the default of {@link
     * dev.sessioncontrol.SessionMutation#baseUrl()}. A URL with a user, a query or a fragment is
     * {@code BAD_ARGUMENT}.
     */
    public Builder endpoint(HarnessId harness, URI baseUrl) {
      settingsOf(harness).endpoint(Checks.baseUrl(baseUrl));
      return this;
    }

    /**
     * Sets what a harness's server asks for. If the harness has an {@link #endpoint}, they are sent
     * to no other scheme, host or port.
     */
    public Builder credentials(HarnessId harness, Credentials credentials) {
      settingsOf(harness).credentials(requireNonNull(credentials, "credentials"));
      return this;
    }

    /** Tries doors of this kind first, for the verbs that have one. */
    public Builder preferredDoor(HarnessId harness, SessionDoor.Kind kind) {
      settingsOf(harness).preferredDoor(requireNonNull(kind, "kind"));
      return this;
    }

    /** Sets the loader that adapters are discovered through. The default is the library's own. */
    public Builder classLoader(ClassLoader classLoader) {
      this.classLoader = requireNonNull(classLoader, "classLoader");
      return this;
    }

    /** Uses exactly these adapters, and turns discovery off. */
    public Builder adapters(HarnessAdapter... adapters) {
      return adapters(List.of(adapters));
    }

    /** Uses exactly these adapters, and turns discovery off. */
    public Builder adapters(Collection<? extends HarnessAdapter> adapters) {
      this.adapters = List.copyOf(adapters);
      return this;
    }

    /**
     * Adds an adapter to those that are discovered, or to those of {@link #adapters}. Two with one
     * id are {@code BAD_ARGUMENT} when the control is built.
     *
     * @since 0.2.0
     */
    public Builder addAdapter(HarnessAdapter adapter) {
      added.add(requireNonNull(adapter, "adapter"));
      return this;
    }

    /** Limits each page, look-up and mutation. The default is 30 seconds. */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.timeout(timeout);
      return this;
    }

    /** With {@code false}, no server of a harness is started, and the doors that need one close. */
    public Builder privateServers(boolean privateServers) {
      this.privateServers = privateServers;
      return this;
    }

    /**
     * Sets where backups are kept. The default is {@code session-control/backups} in {@code
     * $XDG_DATA_HOME} or {@code ~/.local/share}, and on Windows in {@code %LOCALAPPDATA%}. The
     * folder is made with the first backup, for its owner only.
     *
     * @since 0.2.0
     */
    public Builder backupFolder(Path backupFolder) {
      this.backupFolder = backupFolder.toAbsolutePath();
      return this;
    }

    /**
     * Keeps a cache in this folder, with which a repeated search passes over most conversations. By
     * default there is none. It holds no text and changes no result. Several processes may share
     * it, and it may be removed at any time.
     *
     * @since 0.2.0
     */
    public Builder cacheFolder(Path cacheFolder) {
      this.cacheFolder = cacheFolder.toAbsolutePath();
      return this;
    }

    /** Returns a control, which is the caller's to close. */
    public SessionControl build() {
      Map<String, String> variables = environment == null ? System.getenv() : environment;
      Iterator<HarnessAdapter> chosen =
          adapters == null ? Services.load(HarnessAdapter.class, classLoader) : adapters.iterator();
      return new DefaultSessionControl(
          () -> Services.chain(added.iterator(), chosen),
          harness -> context(harness, variables),
          backups(variables),
          cacheFolder,
          timeout);
    }

    private Backups backups(Map<String, String> variables) {
      ClassLoader loader = classLoader;
      Optional<Path> given = Optional.ofNullable(backupFolder);
      return new Backups(
          () -> Services.load(BackupShelf.Provider.class, loader),
          () ->
              given.or(
                  () -> new UserFolders(variables).ownData().map(own -> own.resolve("backups"))));
    }

    private HarnessContext context(HarnessId harness, Map<String, String> variables) {
      HarnessContext.Builder own = settings.getOrDefault(harness, HarnessContext.builder(harness));
      return own.environment(variables).privateServers(privateServers).build();
    }

    private HarnessContext.Builder settingsOf(HarnessId harness) {
      return settings.computeIfAbsent(harness, HarnessContext::builder);
    }
  }
}
