package dev.sessioncontrol.remote.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.host.internal.files.Frames;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.concurrent.ExecutorService;

/** A link that makes a connection for each request, so that none is ever found stale halfway. */
abstract class ConnectionPerCall implements Link {
  private final ExecutorService threads;

  ConnectionPerCall(ExecutorService threads) {
    this.threads = threads;
  }

  /** Connects, sends if it still may, and settles the exchange. */
  abstract void carry(Exchange exchange) throws IOException, LinkFailure;

  @Override
  public final void start(Exchange exchange) {
    threads.execute(() -> run(exchange));
  }

  private void run(Exchange exchange) {
    try {
      carry(exchange);
    } catch (LinkFailure e) {
      exchange.fail(e);
    } catch (Frames.TooLarge e) {
      exchange.fail(LinkFailure.tooLarge());
    } catch (IOException e) {
      String cause =
          e instanceof UnknownHostException
              ? "its name is not known"
              : requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
      exchange.fail(exchange.wasSent() ? LinkFailure.lost(cause) : LinkFailure.unreachable(cause));
    } catch (RuntimeException e) {
      exchange.fail(LinkFailure.rubbish(String.valueOf(e.getMessage())));
    }
  }
}
