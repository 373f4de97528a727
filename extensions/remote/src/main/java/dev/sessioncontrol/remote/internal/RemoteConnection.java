package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.ValueReader;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** A live connection that the server holds. */
final class RemoteConnection implements LiveConnection {
  private final Client client;
  private final String name;
  private final SessionRef ref;
  private final Predicate<RemoteConnection> forget;

  RemoteConnection(Client client, JsonObject opened, Predicate<RemoteConnection> forget) {
    this.client = client;
    this.name = opened.text("connection");
    this.ref = ValueReader.ref(opened.object("handle"), "runtime_id");
    this.forget = forget;
  }

  /** Returns what a client's server calls a connection. */
  static String name(SessionConnection connection, Client client) {
    if (connection instanceof RemoteConnection remote && remote.client.equals(client)) {
      return remote.name;
    }
    throw Checks.badArgument(
        "A connection cannot travel to another host. Take one from this control's connect or"
            + " start.");
  }

  @Override
  public SessionRef ref() {
    return ref;
  }

  @Override
  public String send(String text, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    try {
      return client.change(
          "runtimes.send",
          JsonMap.of("connection", name)
              .with("text", text)
              .with("timeout_ms", Math.max(1, timeout.toMillis())),
          UUID.randomUUID().toString(),
          Patience.of(timeout.plus(Client.READING_BACK)),
          answer -> answer.text("text"));
    } catch (SessionControlException e) {
      throw Checks.failedSend(e);
    }
  }

  @Override
  public void close() {
    if (forget.test(this)) {
      client.mention("runtimes.close", JsonMap.of("connection", name));
    }
  }
}
