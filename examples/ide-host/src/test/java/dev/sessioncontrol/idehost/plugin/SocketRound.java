package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.HarnessId;
import java.nio.file.Path;
import java.util.function.Consumer;

/** One life of a control that keeps a WebSocket open until it is closed. */
public final class SocketRound implements Consumer<Path> {
  @Override
  public void accept(Path home) {
    Round.listFromServer(home, HarnessId.OPENCLAW, "ws");
  }
}
