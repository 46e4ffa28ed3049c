/* The least that a broadcast can cost: one send() per client, five times a second.
 * Usage: floor CLIENTS FRAME_BYTES. Prints its port, and starts once everyone has connected. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int count = atoi(argv[1]), size = atoi(argv[2]), on = 1;
    int *clients = calloc(count, sizeof *clients);
    unsigned char *frame = calloc(size + 4, 1);
    frame[0] = 0x82, frame[1] = 126, frame[2] = size >> 8, frame[3] = size & 0xff;

    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, length) || listen(listener, 4096)) return 1;
    getsockname(listener, (struct sockaddr *)&address, &length);
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    for (int n = 0; n < count; n++) {
        char request[1024], response[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
        if ((clients[n] = accept(listener, NULL, NULL)) < 0) return 1;
        setsockopt(clients[n], IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        recv(clients[n], request, sizeof request, 0);
        send(clients[n], response, sizeof response - 1, MSG_NOSIGNAL);
    }

    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (;;) {
        /* Exactly the others' period: near the 200 ms retransmission timeout, a few percent
         * either way changes what the kernel does for each frame. */
        due.tv_nsec += 200000000;
        due.tv_sec += due.tv_nsec / 1000000000;
        due.tv_nsec %= 1000000000;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        for (int n = 0; n < count; n++)
            if (send(clients[n], frame, size + 4, MSG_NOSIGNAL) < 0) return 0;
    }
}
