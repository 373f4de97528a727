package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;

/** JSON-RPC on a Unix socket. */
public final class SocketLink extends ConnectionPerCall {
  private static final long ID = 1;

  private final Path socket;

  public SocketLink(Path socket, ExecutorService threads) {
    super(threads);
    this.socket = socket;
  }

  @Override
  void carry(Exchange exchange) throws IOException, LinkFailure {
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    exchange.closing(channel);
    channel.connect(UnixDomainSocketAddress.of(socket));
    if (!exchange.maySend()) {
      return;
    }
    Channels.newOutputStream(channel).write(exchange.rpcFrame(ID));
    byte[] frame =
        new Frames(Channels.newInputStream(channel))
            .next(() -> exchange.answerLimit)
            .filter(line -> line[line.length - 1] == '\n')
            .orElseThrow(() -> LinkFailure.lost("it closed the connection before it had answered"));
    JsonObject reply = JsonObject.of(JsonValues.parse(frame), "a reply");
    // A refusal that comes before the request is read has no id.
    boolean ours =
        reply.optionalLong("id").map(id -> id == ID).orElse(reply.value("error").isPresent());
    if (!ours) {
      throw LinkFailure.rubbish("it answers another request");
    }
    exchange.settle(reply);
  }
}
