package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.json.internal.RequestJson;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Optional;

/** JSON-RPC on a Unix socket. */
public record SocketTransport(JsonRpc rpc, SocketFile file) implements Acceptor.Transport {
  @Override
  public void serve(Peer peer) throws IOException {
    try {
      if (!file.isOwner(peer.channel())) {
        throw Failure.notLetIn(403, "This socket serves only the user who started it.");
      }
      Optional<byte[]> request =
          new Frames(Channels.newInputStream(peer.channel()))
              .next(
                  () -> RequestJson.MAX_BYTES,
                  bytes -> {
                    peer.admit();
                    peer.makeRoomFor(bytes);
                  });
      peer.requestEnded();
      Presence sender = () -> peer.hasEndedItsSide() && peer.refuses(JsonRpc.probe());
      Optional<byte[]> reply = request.flatMap(frame -> rpc.answer(frame, peer.share(), sender));
      if (reply.isPresent()) {
        write(peer, reply.get());
      }
    } catch (Frames.TooLarge e) {
      write(peer, JsonRpc.refusal(Failure.tooLarge()));
    } catch (Failure failure) {
      write(peer, JsonRpc.refusal(failure));
    }
  }

  private static void write(Peer peer, byte[] reply) throws IOException {
    peer.replyBegins();
    Channels.newOutputStream(peer.channel()).write(reply);
  }
}
