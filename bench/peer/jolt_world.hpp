// A benchmark scene on Jolt, with its default solver settings and the scene format's default material.
#pragma once

#include "jolt_scene.hpp"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <algorithm>
#include <map>
#include <memory>

namespace peer {

/// What is static, what moves, and what meets nothing: the one use that the scenes make of layers.
class Layers final : public BroadPhaseLayerInterface,
                     public ObjectVsBroadPhaseLayerFilter,
                     public ObjectLayerPairFilter {
public:
    enum : ObjectLayer { Static, Moving, Apart };

    uint GetNumBroadPhaseLayers() const override { return 3; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<uint8>(layer));
    }
    bool ShouldCollide(ObjectLayer a, BroadPhaseLayer b) const override {
        return ShouldCollide(a, ObjectLayer{b.GetValue()});
    }
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override { return std::max(a, b) == Moving; }
};

/// Keeps joined bodies from colliding. A body's group is its index.
struct JointFilter final : GroupFilter {
    bool CanCollide(const CollisionGroup& a, const CollisionGroup& b) const override {
        if (a.GetGroupFilter() == nullptr) return true;
        const std::vector<uint32>& others = joined[a.GetGroupID()];
        return std::find(others.begin(), others.end(), b.GetGroupID()) == others.end();
    }

    std::vector<std::vector<uint32>> joined;
};

class World {
public:
    World(const Json& scene, int threads) {
        const Json& bodies = scene.at("bodies");
        const auto moving = static_cast<uint>(std::count_if(
            bodies.begin(), bodies.end(), [](const Json& body) { return body.value("motion", "") != "static"; }));
        // Jolt clears tables of these sizes in every step, so they are ample but not huge.
        const uint pairs = 1024 + 16 * moving, contacts = 1024 + 8 * moving;
        system_.Init(static_cast<uint>(bodies.size()), 0, pairs, contacts, layers_, layers_, layers_);
        scratch_ = std::make_unique<TempAllocatorImpl>((16 << 20) + 2048 * std::size_t{contacts});
        if (threads == 1)
            jobs_ = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
        else
            jobs_ = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
        PhysicsSettings settings;
        settings.mAllowSleeping = scene.at("world").at("sleep");
        system_.SetPhysicsSettings(settings);
        system_.SetGravity(vectorOf(scene["world"], "gravity", {0, -9.81F, 0}));

        for (const auto& [name, shape] : scene.at("shapes").items()) shapes_[name] = makeShape(shape);
        addBodies(bodies);
        filter_->joined.resize(bodies.size());
        for (const Json& joint : scene.value("joints", Json::array())) addJoint(joint);
        for (const Json& vehicle : scene.value("vehicles", Json::array()))
            addVehicle(vehicle, scene.at("commands").at(0));
        system_.OptimizeBroadPhase();
    }

    PhysicsSystem& system() { return system_; }

    void step() {
        if (system_.Update(1.0F / 60, 1, scratch_.get(), jobs_.get()) != EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room for pairs or contacts");
    }

    /// Of the bodies that have names, as a line of a trace has them.
    Json positions() const {
        Json all;
        for (const auto& [name, body] : named_) {
            const Vec3 at = body->GetPosition();
            all[name]["position"] = {at.GetX(), at.GetY(), at.GetZ()};
        }
        return all;
    }

private:
    Ref<Shape> shapeOf(const Json& collider) const {
        const Json& shape = collider.at("shape");
        return shape.is_string() ? shapes_.at(shape) : makeShape(shape);
    }

    Ref<Shape> wholeShapeOf(const Json& body) const {
        const Json& colliders = body.at("colliders");
        if (colliders.size() == 1) return shapeOf(colliders[0]);
        StaticCompoundShapeSettings compound;
        for (const Json& collider : colliders)
            compound.AddShape(vectorOf(collider, "position"), rotationOf(collider), shapeOf(collider));
        return create(compound);
    }

    Body& createBody(const Json& body) {
        const std::string motion = body.value("motion", "dynamic");
        const EMotionType type = motion == "static"      ? EMotionType::Static
                                 : motion == "kinematic" ? EMotionType::Kinematic
                                                         : EMotionType::Dynamic;
        const ObjectLayer layer = body.contains("layer") ? Layers::Apart
                                  : motion == "static"   ? Layers::Static
                                                         : Layers::Moving;
        BodyCreationSettings settings(wholeShapeOf(body), vectorOf(body, "position"), rotationOf(body), type, layer);
        if (body.contains("mass")) {
            settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
            settings.mMassPropertiesOverride.mMass = body["mass"];
        }
        settings.mLinearVelocity = vectorOf(body, "velocity");
        settings.mAngularVelocity = vectorOf(body, "angularVelocity");
        settings.mFriction = 0.5F;
        settings.mLinearDamping = body.value("linearDamping", 0.0F);
        settings.mAngularDamping = 0;
        settings.mMaxAngularVelocity = 200;
        settings.mApplyGyroscopicForce = true;
        return *system_.GetBodyInterfaceNoLock().CreateBody(settings);
    }

    void addBodies(const Json& bodies) {
        std::map<EActivation, std::vector<BodyID>> batches;
        for (const Json& body : bodies) {
            Body& made = createBody(body);
            if (body.contains("name")) named_[body["name"]] = &made;
            const bool awake = !made.IsStatic() && !body.value("startAsleep", false);
            batches[awake ? EActivation::Activate : EActivation::DontActivate].push_back(made.GetID());
        }
        BodyInterface& interface = system_.GetBodyInterfaceNoLock();
        for (auto& [activation, ids] : batches) {
            const auto count = static_cast<int>(ids.size());
            interface.AddBodiesFinalize(ids.data(), count, interface.AddBodiesPrepare(ids.data(), count), activation);
        }
    }

    void addJoint(const Json& joint) {
        Body* first = named_.at(joint.at("connectedBody"));
        Body* second = named_.at(joint.at("body"));
        TwoBodyConstraint* constraint = makeJoint(joint)->Create(*first, *second);
        if (joint.contains("motor")) {
            auto* hinge = static_cast<HingeConstraint*>(constraint);
            hinge->SetMotorState(EMotorState::Velocity);
            hinge->SetTargetAngularVelocity(joint["motor"].at("target"));
        }
        system_.AddConstraint(constraint);
        for (const auto& [own, other] : {std::pair(first, second), std::pair(second, first)}) {
            filter_->joined[own->GetID().GetIndex()].push_back(other->GetID().GetIndex());
            own->SetCollisionGroup({filter_, own->GetID().GetIndex(), 0});
        }
    }

    /// With rays for wheels and the torque of samestep's default engine. Every vehicle takes the same `drive`.
    void addVehicle(const Json& vehicle, const Json& drive) {
        VehicleConstraintSettings settings;
        settings.mForward = Vec3::sAxisX();
        for (const Json& given : vehicle.at("wheels")) {
            const Ref<WheelSettingsWV> wheel = new WheelSettingsWV;
            wheel->mPosition = vectorOf(given, "position");
            wheel->mWheelForward = Vec3::sAxisX();
            wheel->mRadius = given.at("radius");
            wheel->mSuspensionMinLength = 0;
            wheel->mSuspensionMaxLength = given.at("travel");
            wheel->mSuspensionSpring = {ESpringMode::FrequencyAndDamping, given.at("frequency"), given.at("damping")};
            wheel->mMaxSteerAngle = given.at("maxSteer");
            settings.mWheels.emplace_back(wheel.GetPtr());
        }
        const Ref<WheeledVehicleControllerSettings> controller = new WheeledVehicleControllerSettings;
        controller->mEngine.mMaxTorque = 300;
        for (const Json& axle : vehicle.at("axles")) {
            VehicleAntiRollBar& bar = settings.mAntiRollBars.emplace_back();
            bar.mLeftWheel = axle.at("left");
            bar.mRightWheel = axle.at("right");
            bar.mStiffness = axle.at("antiRoll");
            if (!axle.contains("torqueShare")) continue;
            VehicleDifferentialSettings& differential = controller->mDifferentials.emplace_back();
            differential.mLeftWheel = bar.mLeftWheel;
            differential.mRightWheel = bar.mRightWheel;
        }
        settings.mController = controller;
        const Ref<VehicleConstraint> constraint = new VehicleConstraint(*named_.at(vehicle.at("body")), settings);
        constraint->SetVehicleCollisionTester(new VehicleCollisionTesterRay(Layers::Moving));
        static_cast<WheeledVehicleController*>(constraint->GetController())
            ->SetDriverInput(drive.at("throttle"), -drive.at("steer").get<float>(), 0, 0);
        system_.AddConstraint(constraint);
        system_.AddStepListener(constraint);
    }

    Layers layers_;
    Ref<JointFilter> filter_ = new JointFilter;
    std::unique_ptr<TempAllocator> scratch_;
    std::unique_ptr<JobSystem> jobs_;
    std::map<std::string, Ref<Shape>> shapes_;
    std::map<std::string, Body*> named_;
    PhysicsSystem system_;
};

}  // namespace peer
