package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a call finds Hermes: in a home on this machine, behind a dashboard, or both. As a {@link
 * Home} it is the dashboard's store, and a dashboard on this machine counts as serving the home.
 */
record HermesAddress(StoreAddress given, Optional<HermesHome> local) implements Home {
  static HermesAddress of(StoreAddress given) {
    return new HermesAddress(
        given, HermesHome.locate(given.context(), given.home(), given.profile()));
  }

  HermesHome requireLocal() {
    return local.orElseThrow(HermesAddress::noHome);
  }

  static SessionControlException noHome() {
    return Checks.badArgument(
        "Hermes's home is not known. Configure one, or set HERMES_HOME or HOME.");
  }

  boolean isRemote() {
    return given.baseUrl().isPresent() && !server().isLoopback();
  }

  /** A local copy of a conversation must not be changed in place of one on another machine. */
  void checkNotRemote() {
    if (isRemote()) {
      throw Checks.badArgument(
          "Hermes's CLI changes this machine's store, but baseUrl names another machine. Unset"
              + " baseUrl, or make the change there.");
    }
  }

  /** Returns the name of the profile, as a dashboard takes it. */
  String profile() {
    return given.profile().or(() -> local.map(HermesHome::name)).orElse(HermesHome.DEFAULT);
  }

  Dashboard dashboard(Http http, String profile) {
    // The variable is the secret of one dashboard on this machine, so no other server is sent it.
    Optional<String> token =
        given
            .context()
            .variable(Dashboard.TOKEN_VARIABLE)
            .filter(secret -> !isRemote() && server().isUsersOwn(given.context()));
    Credentials credentials =
        given.credentials().or(() -> token.map(Credentials::bearer)).orElse(null);
    return new Dashboard(http, new Endpoint(given.baseUrl().orElseThrow(), credentials), profile);
  }

  @Override
  public String location() {
    return local.map(Home::location).orElseGet(() -> server().toString());
  }

  @Override
  public String lockKey() {
    return served().map(Home::lockKey).orElseGet(() -> server() + " " + profile());
  }

  @Override
  public List<Path> storePaths() {
    return served().map(Home::storePaths).orElse(List.of());
  }

  /** A listing reads the home, whether or not there is a dashboard. */
  @Override
  public WatchedStore watched() {
    return local.map(Home::watched).orElseGet(WatchedStore::polled);
  }

  @Override
  public Map<String, String> resumeVariables() {
    return requireLocal().resumeVariables();
  }

  @Override
  public Proof.Source source() {
    return Proof.Source.HARNESS;
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    served().ifPresent(home -> home.checkGeneration(deadline));
  }

  private Optional<HermesHome> served() {
    return local.filter(home -> !isRemote());
  }

  private Endpoint server() {
    return new Endpoint(given.baseUrl().orElseThrow(), null);
  }
}
