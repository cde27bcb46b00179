// The game of scramble.cpp in C#. It takes the host's port, and plays seat 1.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using Samestep;

sealed class Round
{
    public SeededRandom Random = new SeededRandom(7);
    public Fixed Phase;
    public int[] Scores = new int[3];
    public List<BodyId> Crates = new List<BodyId>();
}

sealed class Scramble : IDisposable
{
    readonly World world = World.Create(NumberPath.Fixed);
    readonly BodyId[] balls = new BodyId[3];
    readonly Collider[] crate = { new Collider { Shape = Shape.Box(new Vec3(1, 1, 1)) } };
    readonly Round round = new Round();

    Scramble()
    {
        world.Add(new BodyDef { Motion = Motion.Static, Colliders = new[] { new Collider { Shape = Shape.Plane } } });
        var ball = new[] { new Collider { Shape = Shape.Sphere(0.5) } };
        for (int seat = 0; seat < balls.Length; seat++)
            balls[seat] = world.Add(new BodyDef { Position = new Vec3(2 * seat - 2, 1, 0), Colliders = ball, Mass = 5, ContactEvents = true });
        world.AddState("round", round);
    }

    public void Dispose() => world.Dispose();

    void Tick(Inputs inputs)
    {
        round.Phase += (Fixed)0.05;
        for (int seat = 0; seat < balls.Length; seat++)
        {
            Fixed angle = round.Phase + (Fixed)(inputs[seat].IsEmpty ? 0 : inputs[seat][0]) / 40;
            world.ApplyForce(balls[seat], new FixedVec3(Fixed.Sin(angle), 0, Fixed.Cos(angle)) * 20);
        }
        if (world.Tick % 20 == 0)
        {
            var above = (FixedVec3)world.Position(balls[round.Random.Below(3)]);
            var position = above + new FixedVec3(0, round.Random.UniformFixed(1, 2), 0);
            round.Crates.Add(world.Add(new BodyDef { Position = position, Colliders = crate, Mass = 2 }));
        }
        world.Step(inputs);
        foreach (var each in world.Events)
        {
            for (int seat = 0; seat < balls.Length; seat++)
                if (each.Type == EventType.ContactEnter && each.A.Body == balls[seat]) round.Scores[seat]++;
        }
    }

    static int Main(string[] arguments)
    {
        using var game = new Scramble();
        using var udp = Endpoint.Udp();
        var input = new byte[1];
        var peer = new PeerOptions
        {
            Seats = new uint[] { 1 },
            Input = (seat, tick) =>
            {
                input[0] = unchecked((byte)(tick / 10 * 11));
                return input;
            },
            Secret = Environment.GetEnvironmentVariable("SAMESTEP_SECRET"),
        };
        using var match = Match.Join(game.world, game.Tick, peer, Endpoint.Resolve("127.0.0.1:" + arguments[0])[0]);
        for (var clock = Stopwatch.StartNew(); !match.IsOver; udp.Wait(0.002)) match.Update(udp, clock.Elapsed.TotalSeconds);
        Console.WriteLine($"{game.world.Hash:x16} {game.world.GameHash:x16} {game.round.Scores[0]}");
        Console.Error.WriteLine(match.Reason);
        return match.Status == MatchStatus.Finished ? 0 : 1;
    }
}
